//! Exit 2, with the file, the line and the cause.

use crate::support::{BUG, CLEAN, Sandbox, manifest};
use insta::assert_snapshot;

#[test]
fn bad_arguments_say_what_to_do() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.txt", "no archive");
    sandbox.write("gathered/cluster-scoped-resources/core/nodes.yaml", "");
    let lines = [
        "diff missing payloads/clean/4.18.1".into(),
        "diff payloads/clean/4.18.1".into(),
        "lint payloads/bundles".into(),
        "lint payloads/overlays/dns-dashboard".into(),
        "lint payloads/clean".into(),
        "lint notes.txt".into(),
        "lint gathered".into(),
        "lint registry.example/release".into(),
        format!("lint {CLEAN}"),
        format!("explain {BUG} baremetal"),
        format!("diff {BUG} --baseline v4.99"),
        format!("diff {BUG} --profile ibm-cloud-manged"),
        format!("diff {BUG} --enable barmetal"),
        format!("diff {BUG} --feature-set TechPreview"),
        format!("diff {CLEAN} --component dsn"),
        format!("diff {CLEAN} --overlay manifests"),
        format!("diff {CLEAN} --config missing.yaml"),
        format!("explain barmetal {BUG}"),
        "explain baremetal".into(),
        "explain implict-capability".into(),
        "plan payloads/clean/4.18.1 --fail clusteroperator/dsn".into(),
        "plan payloads/clean/4.18.1 -o html".into(),
        "test payloads".into(),
    ];
    let transcript = lines.map(|line: String| {
        format!(
            "$ cvosim {line}\n{}",
            sandbox.run(&line).refuses("error").err
        )
    });
    assert_snapshot!(transcript.join("\n"));
}

#[test]
fn one_bad_file_refuses_the_payload() {
    let sandbox = Sandbox::new();
    let good = manifest("v1 ConfigMap default/a", &["include=hypershift"], "");
    let cases = [
        (
            format!("{good}data: [unclosed\nother: 1\n"),
            "50_a_00.yaml:1",
        ),
        (
            format!("{good}--- text\n"),
            "50_a_00.yaml:10: only a comment may follow `---`",
        ),
        (
            format!("{good}{good}"),
            "50_a_00.yaml:14: configmap/a is defined twice in this file",
        ),
        (
            "metadata: {name: a}\n".into(),
            "50_a_00.yaml:1: this document has no `kind`",
        ),
        (
            "kind: A\nmetadata:\n  name: 7\n".into(),
            "50_a_00.yaml:3: this document has no string for `metadata.name`",
        ),
        (
            "- a list\n".into(),
            "50_a_00.yaml:1: a document must be a map",
        ),
        (
            "{\"kind\": \"A\",\n oops}".into(),
            "50_a_00.yaml:2: text that starts with `{` is read as JSON",
        ),
    ];
    for (text, cause) in cases {
        sandbox.payload("p", "4.18.0", &[("50_a_00", text)]);
        sandbox
            .run("plan p")
            .refuses(cause)
            .says("the operator refuses the whole payload");
    }
}

#[test]
fn release_metadata_must_be_whole_and_agree() {
    let sandbox = Sandbox::new();
    for (file, old, new, cause) in [
        (
            "release-metadata",
            "4.18.0",
            "4.18",
            "release-metadata:1: `version` must be a semantic version",
        ),
        (
            "release-metadata",
            "-v0",
            "-v1",
            "release-metadata:1: `kind` must be cincinnati-metadata-v0",
        ),
        (
            "image-references",
            "4.18.0",
            "4.18.1",
            "image-references:1: `metadata.name` is `4.18.1`",
        ),
    ] {
        sandbox.payload("p", "4.18.0", &[]);
        sandbox.edit(&format!("p/release-manifests/{file}"), old, new);
        sandbox.run("plan p").refuses(cause);
    }
}

#[test]
fn a_broken_template_refuses_the_payload_through_4_21() {
    let sandbox = Sandbox::new();
    let plan = |version| {
        sandbox.payload("p", version, &[]);
        sandbox.write(
            "p/manifests/0000_00_a_00.yaml",
            "kind: A\nmetadata: {name: a}\nvalue: {{ .allowed }}\n",
        );
        sandbox.run("plan p")
    };
    plan("4.21.0").refuses("0000_00_a_00.yaml:3: template error");
    plan("4.22.0").exits(0).says("the operator skips this file");
}
