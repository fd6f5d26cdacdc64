//! `cvosim test`

use crate::support::{Sandbox, files_in, manifest, project};
use insta::assert_snapshot;

const CLEAN: &str = "version: 1\npayloads: [../payloads/clean/4.18.0, ../payloads/clean/4.18.1]\n";

fn with_scenario(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("scenarios/one.yaml", text);
    sandbox
}

/// It runs in another folder than the snapshots were made in, so they hold no path.
#[test]
fn the_gallery_passes() {
    let sandbox = Sandbox::new();
    sandbox.copy("scenarios", "scenarios");
    let number = files_in(&project().join("scenarios"))
        .keys()
        .filter(|path| path.ends_with(".yaml"))
        .count();
    sandbox
        .run("test")
        .exits(0)
        .says(&format!("{number} passed, 0 failed"));
}

#[test]
fn one_changed_annotation_fails_and_is_named() {
    let sandbox = Sandbox::new();
    sandbox.copy("scenarios", "scenarios");
    let file = "payloads/clean/4.18.1/release-manifests/0000_50_dns_04_resolver.yaml";
    sandbox.edit(
        file,
        "ibm-cloud-managed: \"true\"",
        "ibm-cloud-managed: \"false\"",
    );
    assert_snapshot!(
        sandbox
            .run("test scenarios/clean.yaml")
            .exits(1)
            .says("include.release.openshift.io/ibm-cloud-managed")
    );
    assert_snapshot!(
        "junit_of_a_failure",
        sandbox.run("test scenarios/clean.yaml scenarios/causes/overlap.yaml -o junit")
    );
}

#[test]
fn a_snapshot_is_written_only_when_asked_and_ignores_digests() {
    let sandbox = with_scenario(&format!("{CLEAN}snapshot: true"));
    sandbox.run("test").exits(1).says("is missing");
    assert!(!sandbox.path("scenarios/one.snap").exists());
    sandbox
        .run("test --update")
        .exits(0)
        .says("1 snapshot written");
    sandbox
        .shell("sed -i.old 's/sha256:f984/sha256:0000/' payloads/clean/4.18.1/release-manifests/*");
    sandbox.write(
        "scenarios/one.snap",
        sandbox.read("scenarios/one.snap").replace('\n', "\r\n"),
    );
    sandbox.run("test").exits(0);
    sandbox.edit("scenarios/one.snap", "snapshot 1", "snapshot 2");
    sandbox
        .run("test --update")
        .refuses("one.snap:1: this is snapshot format 2");
}

#[test]
fn nothing_is_written_if_any_scenario_is_bad() {
    let sandbox = with_scenario(&format!("{CLEAN}snapshot: true"));
    sandbox.write(
        "scenarios/two.yaml",
        format!("{CLEAN}snapshot: true\ncluster: {{baseline: Nonsense}}"),
    );
    sandbox.run("test --update").refuses("two.yaml");
    assert_eq!(files_in(&sandbox.path("scenarios")).len(), 2);
}

#[test]
fn each_kind_of_expectation_can_fail() {
    let sandbox = with_scenario(&format!(
        "{CLEAN}matrix: {{baseline: [None]}}\nexpect:\n  gained: [Console]\n  findings: [no-profile]\n  \
        resources: {{configmap/settings: added}}\n  order: [[clusteroperator/dns, configmap/settings]]\n  reachable: {{a: true}}"
    ));
    let bug = "version: 1\npayloads: [../payloads/bug-2084215/4.11.1]\ncluster: {baseline: None}\n";
    sandbox.write(
        "scenarios/two.yaml",
        format!("{bug}expect: {{gained: [], noFindings: [{{level: error}}]}}"),
    );
    let bundle = "version: 1\nbundle: ../payloads/bundles/conversion\nrelease: 4.6.0\nexpect: {phase: Succeeded}";
    sandbox.write("scenarios/three.yaml", bundle);
    let edited = "version: 1\npayloads: [../payloads/machine-api/4.7.11]\nlive: [../payloads/machine-api/edited-webhooks.yaml]\n";
    sandbox.write("scenarios/four.yaml", format!("{edited}expect:\n  drifts:"));
    assert_snapshot!(sandbox.run("test").exits(1));
}

#[test]
fn a_matrix_runs_every_combination() {
    let matrix = "matrix:\n  baseline: [None, vCurrent]\n  enable: [[], [Console]]\n  profile: [ibm-cloud-managed]\n";
    let sandbox = with_scenario(&format!(
        "{CLEAN}{matrix}expect: {{resources: {{clusteroperator/console: changed}}}}"
    ));
    let run = sandbox
        .run("test -o json")
        .exits(1)
        .says("baseline=None enable=[] profile=ibm-cloud-managed: expected");
    let scenario = &run.json()["scenarios"][0];
    assert_eq!(
        (
            &scenario["clusters"],
            scenario["failures"].as_array().unwrap().len()
        ),
        (&4.into(), 1)
    );
}

#[test]
fn a_bad_scenario_is_refused() {
    for (rest, cause) in [
        (
            "expect:\n  gaind: []",
            "one.yaml:4: expect: unknown field `gaind`",
        ),
        (
            "expect:\n  findings: [no-profil]",
            "one.yaml:4: expect.findings[0]: `no-profil` is not a rule",
        ),
        (
            "description: nothing to check",
            "one.yaml: it checks nothing",
        ),
        ("expect: {drifts: []}", "`drifts` needs `live`"),
        ("expect: [", "one.yaml:"),
        (
            "snapshot: true\ncluster:\n  baseline: Non",
            "error: scenarios/one.yaml:5: `Non` is not a baseline",
        ),
        (
            "snapshot: true\nmatrix:\n  featureSet: [Default, Other]",
            "one.yaml:5: `Other` is not a feature set",
        ),
    ] {
        with_scenario(&format!("{CLEAN}{rest}"))
            .run("test")
            .refuses(cause);
    }
    Sandbox::new().run("test").refuses("found no scenario");
}

#[test]
fn no_expectation_passes_for_want_of_a_subject() {
    let any_cluster =
        "version: 1\npayloads: [../payloads/bug-2084215/4.11.1]\nexpect: {gained: []}";
    with_scenario(any_cluster)
        .run("test")
        .exits(1)
        .says("+ baremetal (overlap)");
    let misspelt = format!("{CLEAN}expect: {{noFindings: [{{resource: deploy/dns-operater}}]}}");
    with_scenario(&misspelt)
        .run("test")
        .exits(1)
        .says("did you mean `deploy/dns-operator`?");
}

#[test]
fn a_dump_describes_its_cluster_as_it_does_to_drift() {
    let sandbox = with_scenario(
        "{version: 1, payloads: [../p], live: [../live.yaml], expect: {drifts: [{resource: cm/a, outcome: kept}]}}",
    );
    let settings = |value| {
        manifest(
            "v1 ConfigMap default/a",
            &["capability=Console"],
            &format!("data: {{a: {value}}}"),
        )
    };
    sandbox.payload("p", "4.13.0", &[("50_a_00", settings("wanted"))]);
    sandbox.write(
        "live.yaml",
        format!("{}{}", crate::clusters::CLUSTER_VERSION, settings("edited")),
    );
    sandbox.run("test").exits(0);
}
