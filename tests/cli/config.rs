//! Rule levels and suppressions.

use crate::support::{BUG, Sandbox, manifest, rows};
use insta::assert_snapshot;

const LINT: &str = "lint payloads/incidents/4.19.0 --from payloads/incidents/4.18.0";

#[test]
fn suppress_leaves_only_new_findings() {
    let sandbox = Sandbox::new();
    sandbox.run(&LINT.replacen("lint", "suppress", 1)).exits(0);
    sandbox
        .run(&format!("{LINT} --fail-on note"))
        .exits(0)
        .says("no findings");
    let written = sandbox.read(".cvosim.yaml");
    sandbox
        .run(&LINT.replacen("lint", "suppress", 1))
        .says("added 0 suppressions");
    assert_eq!(sandbox.read(".cvosim.yaml"), written);
    let fault = manifest("v1 ConfigMap default/new", &["capability=Nonsense"], "");
    sandbox.write(
        "payloads/incidents/4.19.0/release-manifests/0000_99_new_00.yaml",
        fault,
    );
    assert_eq!(
        rows(&sandbox.json(LINT)["findings"], &["rule", "id"]),
        ["unknown-name /ConfigMap/default/new"]
    );
}

#[test]
fn suppress_keeps_the_files_comments() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".cvosim.yaml",
        "version: 1\n# Agreed in review.\nrules:\n  stale-key: off\n",
    );
    sandbox
        .run("suppress payloads/bug-2084215/4.11.1 --reason accepted")
        .exits(0);
    assert_snapshot!(sandbox.read(".cvosim.yaml"));
    let awkward = "suppressions: [] # none yet\nversion: 1\n";
    sandbox.write(".cvosim.yaml", awkward);
    sandbox
        .run("suppress payloads/bug-2084215/4.11.1")
        .refuses("without losing its comments");
    assert_eq!(sandbox.read(".cvosim.yaml"), awkward);
}

#[test]
fn a_suppression_survives_moves_and_is_reported_once_it_matches_nothing() {
    let sandbox = Sandbox::new();
    let fault = manifest("v1 ConfigMap default/a", &["capability=Nonsense"], "");
    sandbox.payload("p", "4.18.0", &[("50_a_00", fault.clone())]);
    sandbox.run("suppress p").exits(0);
    sandbox.payload("p", "4.18.0", &[("70_b_01", format!("# moved\n\n{fault}"))]);
    sandbox
        .run("lint p --fail-on note")
        .exits(0)
        .says("1 finding that the configuration file hides");
    sandbox.payload("p", "4.18.0", &[]);
    assert_eq!(
        rows(
            &sandbox.json("lint p")["findings"],
            &["rule", "file", "line"]
        ),
        ["unused-suppression .cvosim.yaml 3"]
    );
}

#[test]
fn a_rules_level_can_be_set_however_the_file_is_saved() {
    let sandbox = Sandbox::new();
    let clean = "version: 1\nrules:\n  implicit-capability: warning\n  duplicate-resource: off\nsuppressions:\n";
    let windows = format!(
        "\u{feff}---\n# mine\n---\n{}---\n",
        clean.replace("warning", "Warning")
    )
    .replace('\n', "\r\n");
    for text in [clean, &windows] {
        sandbox.write("levels.yaml", text);
        let run = sandbox
            .run(&format!("diff {BUG} --config levels.yaml -o json"))
            .exits(0);
        assert_eq!(
            rows(&run.json()["findings"], &["rule", "level"]),
            ["implicit-capability warning"]
        );
    }
}

#[test]
fn a_bad_configuration_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (text, cause) in [
        ("rules: {}", ":1: `version: 1` is missing"),
        ("version: 2\nlater: key", ":1: this is format version 2"),
        ("version: 1\nrule: {}", ":2: unknown field `rule`"),
        (
            "version: 1\nrules:\n  no-profil: off",
            ":3: rules: `no-profil` is not a rule; did you mean `no-profile`?",
        ),
        (
            "version: 1\nrules:\n  no-profile: fatal",
            ":3: rules.no-profile: `fatal` is not error, warning, note or off",
        ),
        (
            "version: 1\nsuppressions:\n- rule: no-profile",
            ":3: suppressions[0]: missing field `reason`",
        ),
        (
            "version: 1\nsuppressions:\n- rule: no-profile\n  reason:",
            ":4: suppressions[0].reason: a suppression needs a reason",
        ),
    ] {
        sandbox.write(".cvosim.yaml", text);
        sandbox.run(LINT).refuses(&format!(".cvosim.yaml{cause}"));
    }
}

#[test]
fn a_suppressed_note_on_the_release_hides_no_later_bug() {
    let sandbox = Sandbox::new();
    sandbox
        .run("suppress payloads/carve-out/4.14.0 --from payloads/carve-out/4.13.0")
        .exits(0);
    assert!(
        sandbox
            .read(".cvosim.yaml")
            .contains("about: ImageRegistry")
    );
    let settings = |annotations: &[&str]| {
        [(
            "50_a_00",
            manifest("v1 ConfigMap default/a", annotations, ""),
        )]
    };
    sandbox.update(&settings(&[]), &settings(&["capability=ImageRegistry"]));
    sandbox
        .run("diff old new")
        .exits(1)
        .says("error[implicit-capability]");
}

#[test]
fn one_file_serves_lint_and_diff() {
    let sandbox = Sandbox::new();
    let preview = ["feature-set=TechPreviewNoUpgrade"];
    let files = [
        ("50_a_00", manifest("v1 ConfigMap late/a", &preview, "")),
        ("50_a_01", manifest("v1 Namespace late", &preview, "")),
    ];
    sandbox.update(&files, &files);
    sandbox.run("suppress new").says("added 1 suppression");
    sandbox
        .run("diff old new --fail-on warning")
        .exits(0)
        .never_says("unused-suppression");
}

#[test]
fn the_verdict_says_that_a_bug_is_suppressed() {
    let sandbox = Sandbox::new();
    sandbox.run("suppress payloads/bug-2084215/4.11.1").exits(0);
    for command in ["diff", "exposure"] {
        sandbox
            .run(&format!("{command} {BUG}"))
            .exits(0)
            .says("baremetal unasked, by a bug that is suppressed");
    }
}

#[test]
fn plan_and_webhooks_go_by_the_file_too() {
    let sandbox = Sandbox::new();
    let lines = [
        "plan payloads/clean/4.18.0 --from payloads/clean/4.18.1",
        "webhooks payloads/bundles/conversion --release 4.6.0",
    ];
    lines
        .iter()
        .for_each(|line| drop(sandbox.run(line).exits(1)));
    sandbox.write(
        ".cvosim.yaml",
        "version: 1\nrules: {refused-update: note, bundle-install: off, webhook-wiring: off}",
    );
    lines
        .iter()
        .for_each(|line| drop(sandbox.run(line).exits(0)));
}
