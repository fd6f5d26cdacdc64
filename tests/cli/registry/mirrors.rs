//! Mirrors that stand in for a registry.

use super::{image, start, status};
use crate::forms::assert_is_the_sample;
use crate::support::Sandbox;
use crate::support::mock_registry::{MockRegistry, Reply};
use serde_json::json;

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
