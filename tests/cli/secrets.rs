//! No report shows a credential, and each says that a hidden value changed.

use crate::support::{Sandbox, manifest, rows};
use insta::assert_snapshot;

/// Each object's head and body. `CREDENTIAL` stands for its credential.
const OBJECTS: [(&str, &str); 8] = [
    (
        "config.openshift.io/v1 Proxy cluster",
        "spec: {httpsProxy: 'https://egress:CREDENTIAL@proxy.example:8443'}",
    ),
    (
        "oauth.openshift.io/v1 OAuthClient portal",
        "secret: CREDENTIAL\nadditionalSecrets: [old-CREDENTIAL]",
    ),
    (
        "route.openshift.io/v1 Route default/portal",
        "spec: {tls: {termination: edge, key: CREDENTIAL}}",
    ),
    (
        "v1 ConfigMap default/install",
        "data:\n  config: |\n    platform:\n      password: CREDENTIAL and more\n      user: admin",
    ),
    (
        "template.openshift.io/v1 Template default/portal",
        "objects: [{kind: ConfigMap, data: {a: b}}, {kind: Secret, data: {a: CREDENTIAL}}]",
    ),
    (
        "v1 Secret default/copied",
        "    example.com/copy: '{\"data\": {\"a\": \"CREDENTIAL\"}}'\n  data: {a: CREDENTIAL}",
    ),
    (
        "apps/v1 Deployment default/portal",
        "spec: {template: {spec: {containers: [{name: a, args: [--token, CREDENTIAL],
          env: [{name: DB_PASSWORD, value: CREDENTIAL}]}]}}}",
    ),
    (
        "example.com/v1 Bucket default/backups",
        "spec: {access: {secretAccessKey: CREDENTIAL, region: north}}",
    ),
];

fn objects_with(word: &str) -> String {
    let texts = OBJECTS.map(|(head, body)| manifest(head, &[], &body.replace("CREDENTIAL", word)));
    texts.concat()
}

fn changed_credentials() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.update(
        &[("50_a_00", objects_with("hunter1"))],
        &[("50_a_00", objects_with("hunter2"))],
    );
    sandbox.write("live.yaml", objects_with("hunter3"));
    sandbox
}

#[test]
fn no_format_shows_a_changed_or_added_credential() {
    let sandbox = changed_credentials();
    sandbox.payload("empty", "4.18.0", &[]);
    for format in ["text", "json", "markdown", "html", "sarif", "junit"] {
        for from in ["old", "empty"] {
            let run = sandbox.run(&format!("diff {from} new -v -o {format}"));
            run.says("4.18.1").never_says("hunter");
        }
    }
    for format in ["text", "json"] {
        let run = sandbox.run(&format!("drift new live.yaml -v -o {format}"));
        run.says("<secret, changed>").never_says("hunter");
    }
    let scenario = "{version: 1, payloads: [old, new], live: [live.yaml], snapshot: true}";
    sandbox.write("check.yaml", scenario);
    sandbox.run("test check.yaml --update").exits(0);
    assert!(!sandbox.read("check.snap").contains("hunter"));
}

#[test]
fn a_hidden_value_is_said_to_have_changed_and_the_rest_is_shown() {
    let report = changed_credentials().json("diff old new");
    let mut lines = Vec::new();
    for resource in crate::support::items(&report["resources"]) {
        lines.extend(rows(&resource["fields"], &["path", "before", "after"]));
    }
    assert_snapshot!(lines.join("\n"));
}

#[test]
fn a_credential_that_stays_is_not_called_changed() {
    let sandbox = Sandbox::empty();
    let settings = |host: &str| {
        let body = format!("data: {{url: 'https://me:hunter1@{host}'}}");
        [("50_a_00", manifest("v1 ConfigMap default/a", &[], &body))]
    };
    sandbox.update(&settings("north.example"), &settings("south.example"));
    let run = sandbox.run("diff old new -v");
    run.says("+ https://me:<secret>@south.example");
}

#[test]
fn a_quoted_line_hides_the_credential_beside_the_fault() {
    let sandbox = Sandbox::empty();
    let one_line = "---\n{apiVersion: oauth.openshift.io/v1, kind: OAuthClient, \
        metadata: {name: portal}, secret: hunter1}";
    sandbox.payload("p", "4.18.0", &[("50_a_00", one_line.into())]);
    let run = sandbox.run("lint p -v");
    run.says("secret: <secret>").never_says("hunter");
}
