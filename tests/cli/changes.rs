//! What `diff` says of a changed resource, field by field.

mod gates;
mod overview;
mod owners;
mod rights;

use crate::support::{CLEAN, Sandbox, items, manifest, rows};
use insta::assert_snapshot;
use serde_json::{Value, json};

fn changed(head: &str, old: &str, new: &str) -> Value {
    let sandbox = Sandbox::new();
    sandbox.update(
        &[("50_a_00", manifest(head, &[], old))],
        &[("50_a_00", manifest(head, &[], new))],
    );
    sandbox.json("diff old new")
}

fn fields(report: &Value) -> Vec<String> {
    rows(&report["resources"][0]["fields"], &["change", "path"])
}

fn concerns(report: &Value) -> Vec<String> {
    rows(&report["resources"][0]["concerns"], &["topic", "detail"])
}

#[test]
fn a_renamed_file_is_one_move() {
    let (sandbox, settings) = (Sandbox::new(), manifest("v1 ConfigMap default/a", &[], ""));
    sandbox.update(&[("50_a_00", settings.clone())], &[("50_a_01", settings)]);
    let report = sandbox.json("diff old new");
    assert!(items(&report["resources"]).is_empty());
    assert_eq!(
        rows(&report["moves"], &["from", "to"]),
        ["0000_50_a_00.yaml 0000_50_a_01.yaml"]
    );
}

#[test]
fn one_inserted_item_is_one_change() {
    let pod = |list: &str| format!("spec: {{template: {{spec: {{containers: [{list}]}}}}}}");
    let report = changed(
        "apps/v1 Deployment default/a",
        &pod("{name: b}"),
        &pod("{name: a}, {name: b}"),
    );
    assert_eq!(
        fields(&report),
        ["added spec.template.spec.containers[name=a]"]
    );
    let report = changed(
        "apps/v1 Deployment default/a",
        &pod("{name: a, args: [x, z]}"),
        &pod("{name: a, args: [x, w, z]}"),
    );
    assert_eq!(
        fields(&report),
        ["added spec.template.spec.containers[name=a].args[1]"]
    );
}

#[test]
fn spelling_and_key_order_are_no_change() {
    let report = changed(
        "v1 ConfigMap default/a",
        "data: {a: x, b: 'y'}",
        "# a comment\ndata:\n  b: \"y\"\n  a: x",
    );
    assert!(items(&report["resources"]).is_empty());
}

#[test]
fn what_changes_in_every_release_is_counted() {
    let data = |digit: &str, version| {
        format!(
            "data: {{image: a@sha256:{}, version: {version}}}",
            digit.repeat(64)
        )
    };
    let report = changed(
        "v1 ConfigMap default/a",
        &data("1", "4.18.0"),
        &data("2", "4.18.1"),
    );
    assert!(fields(&report).is_empty());
    assert_eq!(
        report["summary"]["routine"],
        json!({ "digests": 1, "versions": 1, "descriptions": 0 })
    );
}

#[test]
fn a_crds_lost_fields_are_brought_forward_and_its_descriptions_folded() {
    let schema =
        |text| format!("spec: {{versions: [{{name: v1, schema: {{openAPIV3Schema: {text}}}}}]}}");
    let old = schema(
        "{description: old, properties: {description: {type: string}, size: {type: integer}}}",
    );
    let new = schema("{description: new, properties: {size: {type: integer}}}");
    let report = changed(
        "apiextensions.k8s.io/v1 CustomResourceDefinition a",
        &old,
        &new,
    );
    assert_eq!(concerns(&report), ["crd-removal loses v1 description"]);
    assert_eq!(report["summary"]["routine"]["descriptions"], 1);
}

#[test]
fn a_change_that_the_merge_ignores_is_marked() {
    let service = |affinity, port| {
        format!("spec: {{sessionAffinity: {affinity}, ports: [{{name: a, port: {port}}}]}}")
    };
    let report = changed(
        "v1 Service default/a",
        &service("None", 1),
        &service("ClientIP", 2),
    );
    let marked = rows(&report["resources"][0]["fields"], &["path", "undelivered"]);
    assert_eq!(
        marked,
        ["spec.ports[name=a].port null", "spec.sessionAffinity true"]
    );
    assert!(rows(&report["findings"], &["rule"]).contains(&"ignored-change".into()));
}

#[test]
fn filters_narrow_the_resources() {
    let sandbox = Sandbox::new();
    let ids = |filter: &str| {
        rows(
            &sandbox.json(&format!("diff {CLEAN} {filter}"))["resources"],
            &["id"],
        )
    };
    assert_eq!(
        ids("--kind cm --namespace openshift-dns --component dns")[0],
        "/ConfigMap/openshift-dns/settings"
    );
    assert_eq!(
        ids("--kind deployments"),
        ["apps/Deployment/openshift-dns/dns-operator"]
    );
    assert_eq!(
        ids("--capability console"),
        ["config.openshift.io/ClusterOperator//console"]
    );
}

#[test]
fn a_long_list_gets_a_line_for_each_item() {
    let actions = (0..9)
        .map(|number| format!("storage:Action{number}"))
        .collect::<Vec<_>>()
        .join(", ");
    let (sandbox, head) = (Sandbox::new(), "example.com/v1 Till a");
    sandbox.update(
        &[("50_a_00", manifest(head, &[], ""))],
        &[(
            "50_a_00",
            manifest(head, &[], &format!("spec: [{actions}]")),
        )],
    );
    sandbox.run("diff old new -v").says("+ - storage:Action7\n");
}

fn update(old: &str, new: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.update(&[("50_a_00", old.into())], &[("50_a_00", new.into())]);
    sandbox
}

#[test]
fn an_added_resource_shows_its_content_masked_and_without_secrets() {
    let settings = manifest(
        "v1 ConfigMap default/a",
        &[],
        "data: {release: 4.18.1, host: 10.4.18.1}",
    );
    let secret = manifest(
        "v1 Secret default/a",
        &[],
        "stringData: {pin: four-two-seven}",
    );
    let sandbox = update("", &(settings + &secret));
    sandbox
        .run("diff old new -v")
        .says("+ data.release: \"<version>\"")
        .says("+ data.host: \"10.4.18.1\"")
        .says("stringData.pin");
    for format in ["text -v", "json", "markdown", "html"] {
        sandbox
            .run(&format!("diff old new -o {format}"))
            .never_says("four-two-seven");
    }
}

#[test]
fn a_change_at_the_end_of_a_long_line_stays_in_view() {
    let settings = |end| {
        manifest(
            "v1 ConfigMap default/a",
            &[],
            &format!("data: {{a: {}{end}}}", "x".repeat(5000)),
        )
    };
    let sandbox = update(&settings("before"), &settings("after"));
    for flags in ["-v", "--kind cm", "-o markdown"] {
        let run = sandbox
            .run(&format!("diff old new {flags}"))
            .says("xafter\n");
        assert!(run.out.lines().all(|line| line.len() < 300), "{run}");
    }
}

#[test]
fn a_crd_has_one_finding_at_its_worst_change() {
    let crd = |spec: &str| {
        let body = format!(
            "spec:\n  group: shop.example\n  names: {{kind: Till, plural: tills}}\n  scope: Cluster\n  versions:\n  - name: v1\n    \
             served: true\n    storage: true\n    schema:\n      openAPIV3Schema:\n        type: object\n        properties:\n{spec}"
        );
        manifest(
            "apiextensions.k8s.io/v1 CustomResourceDefinition tills.shop.example",
            &[],
            &body,
        )
    };
    let old =
        crd("          name:\n            type: string\n          size:\n            type: string");
    let new = crd(
        "          name:\n            type: string\n            maxLength: 9\n          size:\n            type: integer",
    );
    assert_snapshot!(update(&old, &new).run("diff old new --show findings,crds -v"));
}
