//! Pulls from a mock registry on loopback.

use crate::forms::assert_is_the_sample;
use crate::support::image::{Image, sample};
use crate::support::mock_registry::{MockRegistry, Reply, Request};
use crate::support::{Run, Sandbox, files_in};
use base64::Engine;
use serde_json::json;

fn image() -> Image {
    Image::of(&sample("carve-out/4.14.0"))
}

/// The registry, and the arguments that name its image.
fn start(behave: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> (MockRegistry, String) {
    let registry = MockRegistry::start(&image(), behave);
    let target = format!("{}/ocp/release:new --insecure", registry.host);
    (registry, target)
}

fn status(code: u16) -> Reply {
    Reply::Status(code, String::new())
}

pub fn encoded(login: &str) -> String {
    base64::prelude::BASE64_STANDARD.encode(login)
}

/// Wants a token, which its login service gives for `reader:hunter2` or the refresh token `hunter3`.
fn with_tokens(request: &Request) -> Reply {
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
fn only_the_layers_with_manifests_are_fetched_and_only_once() {
    let (sandbox, (registry, target)) = (Sandbox::new(), start(|_| Reply::Normal));
    assert_is_the_sample(&sandbox, &target);
    assert_is_the_sample(&sandbox, &format!("docker://{target}"));
    assert_eq!(
        image()
            .layers
            .iter()
            .map(|layer| registry.times_asked_for(layer))
            .collect::<Vec<_>>(),
        [0, 1, 1]
    );
    assert_eq!(registry.times_asked_for("/new"), 2, "a tag may have moved");
    let asked = registry.requests().len();
    assert_is_the_sample(
        &sandbox,
        &format!("{}/ocp/release@{}", registry.host, image().digest),
    );
    assert_is_the_sample(&sandbox, &format!("{target} --offline"));
    sandbox
        .run(&format!("plan {target} --offline --cache-dir other"))
        .refuses("not in the cache");
    assert_eq!(registry.requests().len(), asked);
}

#[test]
fn a_damaged_or_unwritable_cache_only_costs_time() {
    let (sandbox, (_registry, target)) = (Sandbox::new(), start(|_| Reply::Normal));
    assert_is_the_sample(&sandbox, &target);
    for path in files_in(&sandbox.path(".cache/cvosim")).keys() {
        sandbox.write(&format!(".cache/cvosim/{path}"), "damaged");
    }
    assert_is_the_sample(&sandbox, &target);
    assert_is_the_sample(&sandbox, &format!("{target} --offline"));
    sandbox.write("a-file", "");
    assert_is_the_sample(&sandbox, &format!("{target} --cache-dir a-file"));
}

#[test]
fn plain_http_is_never_implied() {
    let (registry, target) = start(|_| Reply::Normal);
    Sandbox::new()
        .run(&format!("plan {}", target.replace("--insecure", "")))
        .refuses("allow HTTP with --insecure");
    assert!(registry.requests().is_empty());
}

#[test]
fn what_is_temporary_is_tried_again() {
    let (_registry, target) =
        start(
            |request| match (request.repeat, request.path.contains("/blobs/")) {
                (0, false) => status(503),
                (1, false) => Reply::Status(429, "retry-after: 0".into()),
                (0, true) => Reply::CutOff,
                _ => Reply::Normal,
            },
        );
    assert_is_the_sample(&Sandbox::new(), &target);
}

#[test]
fn what_is_final_gets_exit_2_at_once() {
    for (code, cause) in [
        (404, "tag or digest `new` not found"),
        (403, "denied access"),
        (401, "refused the login"),
    ] {
        let (registry, target) = start(move |_| status(code));
        Sandbox::new().run(&format!("plan {target}")).refuses(cause);
        assert_eq!(registry.requests().len(), 1);
    }
    let (_registry, target) = start(|_| Reply::Body(b"<html>a proxy's page</html>".into()));
    Sandbox::new()
        .run(&format!("plan {target}"))
        .refuses("unreadable image manifest");
}

#[test]
fn a_registry_that_gives_no_answer_gets_exit_3_and_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    let on_layers: [fn() -> Reply; 4] = [
        || Reply::Silence,
        || Reply::Stall,
        || Reply::CutOff,
        || status(502),
    ];
    for reply in on_layers {
        let (_registry, target) = start(move |request| {
            if request.path.contains("/blobs/") {
                reply()
            } else {
                Reply::Normal
            }
        });
        sandbox
            .run(&format!("plan {target} --timeout 1"))
            .exits(3)
            .says("could not reach the registry");
        let cached = files_in(&sandbox.path(".cache/cvosim/v1"));
        assert_eq!(
            cached
                .keys()
                .filter(|path| !path.starts_with("tags/"))
                .count(),
            1,
            "the manifest alone"
        );
    }
    let closed = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    sandbox
        .run(&format!("plan {closed}/ocp/release:new"))
        .exits(3);
}

#[test]
fn a_wrong_digest_is_refused_and_not_cached() {
    let sandbox = Sandbox::new();
    let other = Image::of(&sample("clean/4.18.0"));
    let body = other.blobs[&other.layers[2]].clone();
    let (registry, target) = start(move |request| {
        if request.path.ends_with("/new") {
            Reply::Normal
        } else {
            Reply::Body(body.clone())
        }
    });
    sandbox
        .run(&format!(
            "plan {}/a@{} --insecure",
            registry.host,
            image().digest
        ))
        .refuses("wrong digest");
    sandbox
        .run(&format!("plan {target}"))
        .refuses("wrong digest");
    sandbox
        .run(&format!("plan {target} --offline"))
        .refuses("not in the cache");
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
fn mirrors_are_tried_in_order_for_digests_only() {
    let [(source, by_tag), (empty, _), (mirror, _)] = [200, 404, 200].map(|code| {
        start(move |_| {
            if code == 200 {
                Reply::Normal
            } else {
                status(code)
            }
        })
    });
    let pull = |mirrors: &[&MockRegistry], policy: &str, target: &str| {
        let sandbox = Sandbox::new();
        let mirrors: Vec<_> = mirrors
            .iter()
            .map(|mirror| format!("{}/copy", mirror.host))
            .collect();
        let rule = json!({ "source": format!("{}/ocp", source.host), "mirrors": mirrors, "mirrorSourcePolicy": policy });
        sandbox.write(
            "idms.json",
            json!({ "kind": "ImageDigestMirrorSet", "spec": { "imageDigestMirrors": [rule] } })
                .to_string(),
        );
        sandbox.run(&format!("plan {target} --idms-file idms.json"))
    };
    let by_digest = format!("{}/ocp/release@{} --insecure", source.host, image().digest);
    pull(&[&empty, &mirror], "", &by_digest).exits(0);
    assert!(
        mirror.requests()[0]
            .path
            .starts_with("/v2/copy/release/manifests/")
    );
    pull(&[&empty], "NeverContactSource", &by_digest).refuses("not found");
    assert!(source.requests().is_empty());
    pull(&[&empty], "AllowContactingSource", &by_digest).exits(0);
    pull(&[&empty], "NeverContactSource", &by_tag).exits(0);
}

#[test]
fn a_cluster_version_names_the_outgoing_payload() {
    let (sandbox, outgoing) = (Sandbox::new(), Image::of(&sample("carve-out/4.13.0")));
    let registry = MockRegistry::start(&outgoing, |_| Reply::Normal);
    let image = format!("{}/ocp/release@{}", registry.host, outgoing.digest);
    sandbox.write(
        "cluster.yaml",
        crate::clusters::CLUSTER_VERSION.replace("registry.example/release:4.13.0", &image),
    );
    sandbox
        .run("diff --cluster cluster.yaml payloads/carve-out/4.14.0 --insecure")
        .exits(0)
        .says("4.13.0 → 4.14.0");
}

#[test]
fn progress_is_told_up_to_each_layers_size() {
    let (sandbox, (registry, _)) = (Sandbox::new(), start(|_| Reply::Normal));
    let (finished, mut output, mut errors) =
        (std::sync::Mutex::new(Vec::new()), Vec::new(), Vec::new());
    let watch = |progress: cvosim::Progress<'_>| {
        finished
            .lock()
            .unwrap()
            .extend((progress.done == progress.total).then_some(progress.total))
    };
    let (target, cache) = (
        format!("{}/a:new", registry.host),
        sandbox.path("cache").display().to_string(),
    );
    let streams = cvosim::Streams::new(&mut output, &mut errors).on_progress(&watch);
    assert_eq!(
        cvosim::run(
            [
                "cvosim",
                "plan",
                &target,
                "--insecure",
                "--cache-dir",
                &cache
            ],
            streams
        ),
        cvosim::Exit::Answered
    );
    assert_eq!(
        *finished.lock().unwrap(),
        [2, 1].map(|layer| image().blobs[&image().layers[layer]].len() as u64)
    );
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

#[test]
fn a_refusal_has_the_registrys_own_status_and_a_long_wait_is_left_to_the_caller() {
    let (_registry, target) = start(|request| {
        if request.path.starts_with("/token") {
            status(403)
        } else {
            with_tokens(request)
        }
    });
    Sandbox::new()
        .run(&format!("plan {target}"))
        .refuses("refused the login (403 Forbidden)");
    let (registry, target) = start(|_| Reply::Status(429, "retry-after: 600".into()));
    Sandbox::new()
        .run(&format!("plan {target}"))
        .exits(3)
        .says("asks to wait 600 s");
    assert_eq!(registry.requests().len(), 1);
}

#[test]
fn a_failed_pull_leaves_a_cached_tag_as_it_was() {
    let other = Image::of(&sample("clean/4.18.0"));
    let without_layers = other.blobs[&other.digest].clone();
    let (_registry, target) = start(move |request| match request.repeat {
        1 if request.path.ends_with("/new") => Reply::Body(b"<html>Log in</html>".into()),
        2 if request.path.ends_with("/new") => Reply::Body(without_layers.clone()),
        _ => Reply::Normal,
    });
    let sandbox = Sandbox::new();
    assert_is_the_sample(&sandbox, &target);
    for cause in ["the reply is a web page", "not found in the registry"] {
        sandbox.run(&format!("plan {target}")).refuses(cause);
        assert_is_the_sample(&sandbox, &format!("{target} --offline"));
    }
}

#[test]
fn a_layer_that_ends_early_without_a_stated_length_is_fetched_again() {
    let (_registry, target) = start(|request| match request.repeat {
        0 if request.path.contains("/blobs/") => Reply::CutOffUnannounced,
        _ => Reply::Normal,
    });
    assert_is_the_sample(&Sandbox::new(), &target);
}

#[test]
fn an_image_content_source_policy_gives_mirrors() {
    let (source, _) = start(|_| status(404));
    let (mirror, _) = start(|_| Reply::Normal);
    let rule = json!({ "source": &source.host, "mirrors": [&mirror.host] });
    let spec = json!({ "repositoryDigestMirrors": [rule] });
    let sandbox = Sandbox::new();
    let policy = json!({ "kind": "ImageContentSourcePolicy", "spec": spec });
    sandbox.write("policy.json", policy.to_string());
    let image = format!("{}/ocp/release@{}", source.host, image().digest);
    for flag in ["--icsp-file", "--idms-file"] {
        assert_is_the_sample(&sandbox, &format!("{image} --insecure {flag} policy.json"));
    }
}

/// `127.1` is this machine too, but like Go the tool takes it for a name, which may have a proxy.
fn by_name(host: &str) -> String {
    host.replace("127.0.0.1", "127.1")
}

/// Pulls with these variables, where `PROXY` stands for a proxy that refuses every connection.
/// Gives the run, and whether the proxy was asked.
fn pull_with_proxy(target: &str, variables: &[(&str, &str)]) -> (Run, bool) {
    let (proxy, _) = start(|_| status(403));
    let sandbox = Sandbox::empty();
    let mut command = sandbox.command(&format!("plan {target}"));
    for (name, value) in variables {
        command.env(name, value.replace("PROXY", &proxy.host));
    }
    (Run::of(&mut command), !proxy.requests().is_empty())
}

#[test]
fn the_proxy_variables_are_those_of_go() {
    let (_registry, target) = start(|_| Reply::Normal);
    let cases: [(&[(&str, &str)], bool); 5] = [
        (&[("https_proxy", "PROXY")], true),
        (&[("HTTP_PROXY", "http://PROXY")], true),
        (&[("ALL_PROXY", "http://PROXY")], false),
        (&[("HTTP_PROXY", "PROXY"), ("no_proxy", "a, 127.1")], false),
        (&[("HTTP_PROXY", "PROXY"), ("NO_PROXY", "127.1:1")], true),
    ];
    for (variables, expected) in cases {
        let (_, was_asked) = pull_with_proxy(&by_name(&target), variables);
        assert_eq!(was_asked, expected, "{variables:?}");
    }
}

#[test]
fn a_proxy_that_cannot_be_used_is_never_passed_by() {
    let (registry, target) = start(|_| Reply::Normal);
    let socks = [("HTTPS_PROXY", "socks5://me:hunter2@PROXY")];
    let (run, _) = pull_with_proxy(&by_name(&target), &socks);
    run.refuses("HTTPS_PROXY: this is not").never_says("hunter");
    assert!(registry.requests().is_empty());
}

#[test]
fn a_redirect_gets_the_proxy_of_its_own_address() {
    let (storage, _) = start(|_| Reply::Normal);
    let location = format!("location: http://{}/layer", by_name(&storage.host));
    let (registry, target) = start(move |_| Reply::Status(307, location.clone()));
    let (_, was_asked) = pull_with_proxy(&target, &[("HTTP_PROXY", "PROXY")]);
    assert!(was_asked && storage.requests().is_empty());
    assert_eq!(registry.requests().len(), 1);
}
