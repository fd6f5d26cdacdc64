//! Changes by field, and what is brought forward.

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
fn only_rights_that_are_new_are_wider() {
    let rule = |resources, verbs| {
        format!("rules: [{{apiGroups: [''], resources: [{resources}], verbs: [{verbs}]}}]")
    };
    let role = |old: &str, new: &str| {
        concerns(&changed(
            "rbac.authorization.k8s.io/v1 ClusterRole a",
            old,
            new,
        ))
    };
    assert_eq!(
        role(&rule("pods", "get"), &rule("pods, secrets", "get")),
        ["wider-rbac may now get secrets"]
    );
    assert!(role(&rule("'*'", "'*'"), &rule("pods, secrets", "get")).is_empty());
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
fn a_grant_of_cluster_admin_leads_its_list() {
    let sandbox = Sandbox::new();
    let binding = |name, role, subjects| {
        let head = format!("rbac.authorization.k8s.io/v1 ClusterRoleBinding {name}");
        manifest(
            &head,
            &[],
            &format!("roleRef: {{name: {role}}}\nsubjects: [{subjects}]"),
        )
    };
    let user = "{kind: User, name: a}";
    let new = [
        ("50_a_00", binding("a", "view", user)),
        ("50_z_00", binding("z", "cluster-admin", user)),
    ];
    sandbox.update(&[("50_a_00", binding("a", "view", ""))], &new);
    let details = rows(
        &sandbox.json("diff old new")["summary"]["attention"][0]["items"],
        &["detail"],
    );
    assert_eq!(
        details,
        [
            "grants clusterrole/cluster-admin to user a",
            "grants clusterrole/view to user a"
        ]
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

const RBAC: &str = "rbac.authorization.k8s.io/v1";

/// Makes a ClusterRole with one rule.
fn role(name: &str, group: &str, resources: &str, verbs: &str) -> String {
    let rule = format!("{{apiGroups: ['{group}'], resources: [{resources}], verbs: [{verbs}]}}");
    manifest(
        &format!("{RBAC} ClusterRole {name}"),
        &[],
        &format!("rules: [{rule}]"),
    )
}

fn labelled(manifest: &str, label: &str) -> String {
    manifest.replacen(
        "  annotations:",
        &format!("  labels: {{{label}}}\n  annotations:"),
        1,
    )
}

/// `head` is `ClusterRoleBinding NAME` or `RoleBinding NAMESPACE/NAME`.
fn binding(head: &str, role: &str, subject: &str) -> String {
    let reference =
        format!("{{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {role}}}");
    manifest(
        &format!("{RBAC} {head}"),
        &[],
        &format!("roleRef: {reference}\nsubjects: [{subject}]"),
    )
}

fn update(old: &str, new: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.update(&[("50_a_00", old.into())], &[("50_a_00", new.into())]);
    sandbox
}

fn escalations(old: &str, new: &str) -> Vec<String> {
    let findings = rows(
        &update(old, new).json("diff old new")["findings"],
        &["rule", "message"],
    );
    let messages = findings
        .iter()
        .filter_map(|row| row.strip_prefix("rbac-escalation "));
    messages.map(String::from).collect()
}

const TILL: &str = "{kind: ServiceAccount, namespace: shop, name: till}";
const EVERYONE: &str = "{kind: Group, name: 'system:authenticated'}";

#[test]
fn a_power_is_found_through_aggregation_even_in_a_cycle() {
    let whole = |name: &str, own: &str, wanted: &str| {
        let rule = format!(
            "aggregationRule: {{clusterRoleSelectors: [{{matchLabels: {{part: {wanted}}}}}]}}"
        );
        labelled(
            &manifest(&format!("{RBAC} ClusterRole {name}"), &[], &rule),
            &format!("part: {own}"),
        )
    };
    let old = whole("outer", "one", "two")
        + &whole("inner", "two", "one")
        + &binding("ClusterRoleBinding a", "outer", TILL);
    let tokens = role("tokens", "", "serviceaccounts/token", "create");
    assert!(escalations(&old, &(old.clone() + &tokens)).is_empty());
    let new = old.clone() + &labelled(&tokens, "part: one");
    assert_eq!(
        escalations(&old, &new),
        ["the account shop/till may now act as other accounts, through clusterrole/outer"]
    );
    update(&old, &new)
        .run("diff old new")
        .says("clusterrole/tokens: adds its rights to inner");
}

#[test]
fn a_power_that_the_account_had_by_another_way_is_not_new() {
    let old = binding("ClusterRoleBinding a", "cluster-admin", TILL);
    let new = role("b", "rbac.authorization.k8s.io", "roles", "bind")
        + &binding("ClusterRoleBinding b", "b", TILL);
    assert!(escalations(&old, &new).is_empty());
    assert_eq!(
        escalations(&new, &old),
        ["the account shop/till may now do everything, through clusterrole/cluster-admin"]
    );
}

#[test]
fn everyones_rights_are_compared_namespace_by_namespace() {
    let bound = |head| role("reader", "", "pods", "get") + &binding(head, "reader", EVERYONE);
    let (everywhere, in_shop) = (bound("ClusterRoleBinding a"), bound("RoleBinding shop/a"));
    assert!(escalations(&everywhere, &in_shop).is_empty());
    assert_eq!(escalations(&in_shop, &everywhere).len(), 1);
    assert_eq!(
        escalations(&in_shop, &bound("RoleBinding bank/a")),
        [
            "the group system:authenticated may now get pods in namespace/bank, through clusterrole/reader"
        ]
    );
}

#[test]
fn a_role_outside_the_payload_is_one_right() {
    let bound = |name, role| binding(&format!("ClusterRoleBinding {name}"), role, EVERYONE);
    assert!(escalations(&bound("a", "view"), &bound("b", "view")).is_empty());
    assert_eq!(
        escalations(&bound("a", "view"), &bound("b", "edit")),
        ["the group system:authenticated gains the rights of clusterrole/edit"]
    );
}

#[test]
fn a_role_reads_as_rights_and_a_grant_to_many_roles_is_one_line() {
    let roles = |resources| {
        ["a", "b", "c"]
            .map(|name| role(name, "", resources, "get"))
            .concat()
    };
    let old =
        roles("pods") + &role("d", "", "pods, nodes", "get") + &role("e", "", "pods, nodes", "get");
    let new = roles("pods, secrets")
        + &role("d", "", "secrets, services, pods", "get")
        + &role("e", "", "nodes, pods", "get")
        + &role("f", "rbac.authorization.k8s.io", "roles", "escalate, bind");
    assert_snapshot!(update(&old, &new).run("diff old new --show rbac,resources -v"));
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

fn gate_listing(enabled: &[&str], disabled: &[&str]) -> String {
    let named = |names: &[&str]| Vec::from_iter(names.iter().map(|name| json!({ "name": name })));
    let lists = json!([{ "version": "", "enabled": named(enabled), "disabled": named(disabled) }]);
    let only_for_config = "include.release.openshift.io/self-managed-high-availability: 'false'";
    format!(
        "apiVersion: config.openshift.io/v1\nkind: FeatureGate\nmetadata:\n  name: cluster\n  annotations:\n    \
         {only_for_config}\nstatus:\n  featureGates: {lists}\n"
    )
}

#[test]
fn gates_are_listed_with_the_resources_that_they_bring_and_drop() {
    let sandbox = Sandbox::empty();
    let gated = manifest(
        "v1 ConfigMap default/modern",
        &["feature-gate=Promoted"],
        "",
    ) + &manifest(
        "v1 ConfigMap default/legacy",
        &["feature-gate=-Promoted"],
        "",
    );
    let old = gate_listing(
        &["Steady", "Withdrawn", "Permanent"],
        &["Promoted", "Abandoned"],
    );
    let new = gate_listing(&["Steady", "Promoted"], &["Withdrawn", "Waiting"]);
    sandbox.payload(
        "old",
        "4.22.0",
        &[("50_a_00", old), ("50_a_01", gated.clone())],
    );
    sandbox.payload("new", "4.22.1", &[("50_a_00", new), ("50_a_01", gated)]);
    let line =
        "diff old new --profile self-managed-high-availability --feature-set Default --show gates";
    assert_snapshot!(sandbox.run(line));
}

/// Writes a payload whose images `till-operator`, `stock-operator` and `stock` are built from one commit.
fn payload_with_images(sandbox: &Sandbox, folder: &str, version: &str, files: &[(&str, String)]) {
    sandbox.payload(folder, version, files);
    let digit = &version[version.len() - 1..];
    let tags = ["till-operator", "stock-operator", "stock"].map(|tag| {
        json!({
            "name": tag,
            "from": { "name": format!("registry.example/{tag}:{digit}") },
            "annotations": {
                "io.openshift.build.source-location": format!("https://github.com/example/{tag}"),
                "io.openshift.build.commit.id": digit.repeat(7),
            },
        })
    });
    let references =
        json!({ "kind": "ImageStream", "metadata": { "name": version }, "spec": { "tags": tags } });
    sandbox.write(
        &format!("{folder}/release-manifests/image-references"),
        references.to_string(),
    );
}

fn update_with_owners() -> Sandbox {
    let sandbox = Sandbox::empty();
    let account = |name| manifest(&format!("v1 ServiceAccount default/{name}"), &[], "");
    let files = [
        (
            "50_till-operator_00",
            manifest("v1 ConfigMap default/named", &["capability=Consol"], "") + &account("named"),
        ),
        ("50_stock_00", account("operand")),
        ("90_stock-operator_00", account("inferred")),
        (
            "90_stock-operator_01",
            manifest("v1 ConfigMap default/anyones", &[], ""),
        ),
        (
            "30_mystery_00",
            manifest("v1 ConfigMap default/unknown", &["capability=Storag"], ""),
        ),
    ];
    payload_with_images(&sandbox, "old", "4.18.1", &[]);
    payload_with_images(&sandbox, "new", "4.18.2", &files);
    sandbox
}

#[test]
fn an_owner_is_named_inferred_or_left_out() {
    let sandbox = update_with_owners();
    assert_eq!(
        rows(
            &sandbox.json("diff old new")["resources"],
            &["id", "owner", "ownerInferred"]
        ),
        [
            "/ServiceAccount/default/operand stock-operator true",
            "/ConfigMap/default/anyones null null",
            "/ServiceAccount/default/inferred stock-operator true",
            "/ServiceAccount/default/named till-operator false",
        ]
    );
    assert_snapshot!(sandbox.run("diff old new --by-owner"));
}

#[test]
fn an_owner_narrows_the_listing_and_not_the_verdict() {
    let sandbox = update_with_owners();
    let line = "diff old new --owner Stock-Operator";
    let run = sandbox
        .run(line)
        .exits(1)
        .says("2 errors")
        .says("leaves out 3 findings");
    run.says("stock-operator/compare/1111111...2222222")
        .never_says("till-operator");
    assert_eq!(
        sandbox.json(line)["findings"],
        sandbox.json("diff old new")["findings"]
    );
    sandbox
        .run("diff old new --owner til-operator")
        .refuses("did you mean `till-operator`");
}

#[test]
fn the_verdict_separates_default_clusters_from_previews() {
    let faulty = |name, annotations| {
        manifest(
            &format!("config.openshift.io/v1 ClusterOperator {name}"),
            annotations,
            "",
        )
    };
    let sandbox = update(
        "",
        &(faulty("a", &["feature-set=TechPreviewNoUpgrade"]) + &faulty("b", &[])),
    );
    let run = sandbox
        .run("diff old new")
        .says("1 error, 1 note for Default clusters; 1 error for previews only");
    let (default, previews) = run.out.split_once("Only in previews:").unwrap();
    assert!(default.contains("clusteroperator/b") && previews.contains("clusteroperator/a"));
    sandbox
        .run("diff old new --feature-set TechPreviewNoUpgrade")
        .says(": 2 errors, 1 note;");
}

#[test]
fn each_warning_is_named_until_there_are_too_many() {
    let orphans = |count| {
        let each = (0..count)
            .map(|number| manifest(&format!("v1 ConfigMap default/c{number:03}"), &[], ""));
        update(&each.collect::<String>(), "")
    };
    let run = orphans(20).run("diff old new");
    assert_eq!(run.out.matches("warning[orphaned-resource]").count(), 20);
    let many = orphans(300);
    assert!(many.run("diff old new").out.lines().count() < 80);
    let run = many.run("diff old new --show findings");
    assert_eq!(run.out.matches("warning[orphaned-resource]").count(), 300);
}

#[test]
fn the_releases_version_in_a_rule_is_no_new_right() {
    let lease = |version| {
        let rule = format!(
            "{{apiGroups: [''], resources: [configmaps], resourceNames: [lock-{version}], verbs: [get]}}"
        );
        manifest(
            &format!("{RBAC} ClusterRole a"),
            &[],
            &format!("rules: [{rule}]"),
        )
    };
    let sandbox = update(&lease("4.18.0"), &lease("4.18.1"));
    sandbox
        .run("diff old new -v")
        .says("1 version string")
        .never_says("rights")
        .never_says("RBAC");
}
