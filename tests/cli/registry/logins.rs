//! Finding a login, and where it and its token are sent.

use super::{encoded, start};
use crate::forms::assert_is_the_sample;
use crate::support::mock_registry::{Reply, Request};
use crate::support::{Run, Sandbox};
use serde_json::json;

/// Wants a token, which its login service gives for `reader:hunter2` or the refresh token `hunter3`.
pub fn with_tokens(request: &Request) -> Reply {
    let challenge = format!(
        r#"www-authenticate: Bearer realm="http://{}/token",service="mock""#,
        request.host
    );
    let is_known = request.authorization == format!("Basic {}", encoded("reader:hunter2"))
        || request.body.contains("refresh_token=hunter3");
    match request.path.starts_with("/token") {
        true if is_known => Reply::Body(br#"{"access_token": "hunter-token"}"#.into()),
        false if request.authorization == "Bearer hunter-token" => Reply::Normal,
        _ => Reply::Status(401, challenge),
    }
}

#[test]
fn a_token_is_fetched_with_the_login_and_neither_is_printed() {
    let (registry, target) = start(with_tokens);
    let entries = [
        (json!({ "auth": encoded("reader:hunter2") }), 0),
        (
            json!({ "auth": encoded("nobody:"), "identitytoken": "hunter3" }),
            0,
        ),
        (json!({ "auth": encoded("reader:hunter-wrong") }), 2),
        (json!({ "auth": "hunter2, not base64" }), 2),
    ];
    for (entry, code) in entries {
        let sandbox = Sandbox::new();
        sandbox.write(
            "secret.json",
            format!(
                "\u{feff}{}\r\n",
                json!({ "auths": { &registry.host: entry } })
            ),
        );
        let run = sandbox
            .run(&format!("plan {target} -a secret.json -o json"))
            .exits(code);
        run.never_says("hunter")
            .never_says(&encoded("reader:hunter")[..16]);
    }
    assert!(registry.requests().iter().any(|request| {
        request
            .path
            .contains("scope=repository%3Aocp%2Frelease%3Apull")
    }));
}

#[test]
fn a_redirect_to_storage_does_not_carry_the_token() {
    let (storage, _) = start(|_| Reply::Normal);
    let host = storage.host.clone();
    let (registry, target) = start(move |request| match with_tokens(request) {
        Reply::Normal if request.path.contains("/blobs/") => {
            Reply::Status(307, format!("location: http://{host}{}", request.path))
        }
        reply => reply,
    });
    let sandbox = Sandbox::new();
    sandbox.write(
        "secret.json",
        json!({ "auths": { &registry.host: { "auth": encoded("reader:hunter2") } } }).to_string(),
    );
    assert_is_the_sample(&sandbox, &format!("{target} -a secret.json"));
    assert_eq!(
        storage
            .requests()
            .iter()
            .map(|request| request.authorization.as_str())
            .collect::<Vec<_>>(),
        ["", ""]
    );
}

#[test]
fn credentials_are_found_in_the_order_of_oc() {
    let (sandbox, (registry, target)) = (
        Sandbox::new(),
        start(|_| Reply::Status(401, "www-authenticate: Basic".into())),
    );
    let host = &registry.host;
    let auths = |key: &str, user: &str| json!({ key: { "auth": encoded(&format!("{user}:x")) } });
    let assert_user = |mut command: std::process::Command, user: &str| {
        Run::of(&mut command).refuses("refused the login");
        assert_eq!(
            registry.requests().last().unwrap().authorization,
            format!("Basic {}", encoded(&format!("{user}:x")))
        );
    };
    let plan = || sandbox.command(&format!("plan {target}"));
    sandbox.write(
        ".dockercfg",
        auths(&format!("https://{host}/v1/"), "legacy").to_string(),
    );
    assert_user(plan(), "legacy");
    for file in [
        ".docker/config.json",
        ".config/containers/auth.json",
        "run/containers/auth.json",
    ] {
        sandbox.write(file, json!({ "auths": auths(host, file) }).to_string());
        assert_user(plan(), file);
    }
    sandbox.write(
        "run/containers/auth.json",
        json!({ "auths": auths("other.example", "other") }).to_string(),
    );
    assert_user(plan(), ".config/containers/auth.json");

    let keys = ["", "/ocp", "/ocp/rel", "/ocp/release/more"]
        .map(|path| auths(&format!("{host}{path}"), path));
    let all: serde_json::Map<_, _> = keys
        .iter()
        .flat_map(|entry| entry.as_object().unwrap().clone())
        .collect();
    sandbox.write("named.json", json!({ "auths": all }).to_string());
    let mut by_variable = plan();
    by_variable.env("REGISTRY_AUTH_FILE", "named.json");
    assert_user(by_variable, "/ocp");

    sandbox.write(
        "helper.json",
        json!({ "auths": all, "credHelpers": { host: "test" } }).to_string(),
    );
    sandbox.write(
        "bin/docker-credential-test",
        "#!/bin/sh\nread -r host\necho '{\"Username\": \"helper\", \"Secret\": \"x\"}'",
    );
    sandbox.shell("chmod +x bin/*");
    let mut by_flag = plan();
    by_flag
        .env("REGISTRY_AUTH_FILE", "named.json")
        .env("PATH", sandbox.path("bin"))
        .args(["-a", "helper.json"]);
    assert_user(by_flag, "helper");
}

#[test]
fn a_redirect_within_the_registry_keeps_the_token_and_the_challenge_names_the_scope() {
    let (registry, target) = start(|request| match with_tokens(request) {
        Reply::Normal if !request.path.starts_with("/moved") => {
            Reply::Status(307, format!("location: /moved{}", request.path))
        }
        Reply::Status(401, challenge) => {
            Reply::Status(401, format!(r#"{challenge},scope="its-own""#))
        }
        reply => reply,
    });
    let sandbox = Sandbox::new();
    let auths = json!({
        &registry.host: { "auth": encoded("reader:hunter2"), "identitytoken": "" },
        format!("https://{}", registry.host): { "auth": encoded("reader:outdated") },
        format!("{}/ocp", registry.host): { "auth": "", "email": "a@example.com" },
    });
    sandbox.write(
        "secret.json",
        json!({ "auths": auths, "credHelpers": { &registry.host: "" } }).to_string(),
    );
    assert_is_the_sample(&sandbox, &format!("{target} -a secret.json"));
    assert_eq!(registry.times_asked_for("scope=its-own"), 1);
}
