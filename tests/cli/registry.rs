//! Pulls from a mock registry on loopback.

mod logins;
mod mirrors;
mod proxies;

use crate::forms::assert_is_the_sample;
use crate::support::image::{Image, sample};
use crate::support::mock_registry::{MockRegistry, Reply, Request};
use crate::support::{Sandbox, files_in};
use base64::Engine;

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
fn a_refusal_has_the_registrys_own_status_and_a_long_wait_is_left_to_the_caller() {
    let (_registry, target) = start(|request| {
        if request.path.starts_with("/token") {
            status(403)
        } else {
            logins::with_tokens(request)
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
