//! The proxy variables.

use super::{start, status};
use crate::support::mock_registry::Reply;
use crate::support::{Run, Sandbox};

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
