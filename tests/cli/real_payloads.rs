//! Known facts about real releases. CVOSIM_TEST_REAL_PAYLOADS names a folder with one for each: 4.11, 4.12 and so on.

use crate::support::image::Image;
use crate::support::real_registry::RealRegistry;
use crate::support::{Sandbox, answer, files_in, items, rows, tools};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeSet;

fn sandbox() -> Option<Sandbox> {
    let sandbox = Sandbox::empty();
    std::os::unix::fs::symlink(tools::real_payloads()?, sandbox.path("real")).unwrap();
    Some(sandbox)
}

fn gains(sandbox: &Sandbox, payloads: &str, key: &str) -> Vec<String> {
    rows(
        &sandbox.json(&format!("diff {payloads} --baseline None"))["capabilities"]["gained"],
        &["capability", key],
    )
}

#[test]
fn the_founding_bug_is_found_and_comes_back_with_an_overlay() {
    let Some(sandbox) = sandbox() else { return };
    assert_eq!(
        gains(&sandbox, "real/4.11-bug-a real/4.11-bug-b", "cause"),
        ["baremetal overlap", "marketplace overlap"]
    );
    assert!(gains(&sandbox, "real/4.11 real/4.11", "cause").is_empty());
    sandbox.shell("mkdir mine && cp real/4.11-bug-b/release-manifests/0000_31_cluster-baremetal-operator_* mine");
    sandbox
        .run("diff real/4.11 real/4.11 --overlay cluster-baremetal-operator=mine")
        .exits(1)
        .says("turns on `baremetal`");
}

#[test]
fn carve_outs_are_intended_and_carried_from_hop_to_hop() {
    let Some(sandbox) = sandbox() else { return };
    let causes = [
        "Build carve-out",
        "DeploymentConfig forced",
        "ImageRegistry carve-out",
        "MachineAPI carve-out",
    ];
    assert_eq!(gains(&sandbox, "real/4.13 real/4.14", "cause"), causes);
    let by_hop = gains(&sandbox, "real/4.11 real/4.12 real/4.13 real/4.14", "hop");
    for gain in [
        "Console 4.11.0 → 4.12.0",
        "NodeTuning 4.12.0 → 4.13.0",
        "MachineAPI 4.13.0 → 4.14.0",
    ] {
        assert!(by_hop.contains(&gain.into()), "{by_hop:?}");
    }
}

#[test]
fn the_overview_of_a_minor_update_is_short_and_names_what_matters() {
    let Some(sandbox) = sandbox() else { return };
    for (pair, fact) in [
        (
            "real/4.15 real/4.16",
            "`status.conditions[].type` is now required",
        ),
        (
            "real/4.18 real/4.19",
            "`spec.cgroupMode` no longer allows `v1`",
        ),
        (
            "real/4.19 real/4.20",
            "Feature gates in Default: 14 enabled",
        ),
    ] {
        let run = sandbox.run(&format!("diff {pair}")).says(fact);
        assert!(run.out.lines().count() < 150, "{run}");
    }
}

#[test]
fn every_whole_form_gives_the_same_answer() {
    let Some(sandbox) = sandbox().filter(|_| tools::have(&["docker-registry", "skopeo", "oc"]))
    else {
        return;
    };
    sandbox.write_all(
        "layout",
        &Image::of(&files_in(&sandbox.path("real/4.14"))).oci_layout(),
    );
    let registry = RealRegistry::start(&sandbox, "");
    let diff =
        |target: &str| answer(&sandbox.json(&format!("diff real/4.13 {target} --baseline None")));
    let expected = diff("real/4.14");
    for target in crate::real_registry::whole_forms(&sandbox, &registry, "layout") {
        assert!(diff(&target) == expected, "{target}");
    }
}

/// `oc` takes release-manifests/ alone, and ignores the always-enabled Ingress.
#[test]
fn extract_selects_what_oc_does_for_an_install() {
    let Some(sandbox) = sandbox().filter(|_| tools::have(&["docker-registry", "skopeo", "oc"]))
    else {
        return;
    };
    let registry = RealRegistry::start(&sandbox, "");
    let config = "apiVersion: v1\nbaseDomain: example.com\nmetadata: {name: a}\nplatform: {aws: {region: us-east-1}}\n";
    let few = "capabilities: {baselineCapabilitySet: None, additionalEnabledCapabilities: [Console, Ingress]}\n";
    for release in ["4.18", "4.19"] {
        sandbox.write_all(
            release,
            &Image::of(&files_in(&sandbox.path(&format!("real/{release}")))).oci_layout(),
        );
        let image = registry.push(&sandbox, release, release, "-f v2s2");
        for more in ["", few, "featureSet: TechPreviewNoUpgrade"] {
            sandbox.write("install-config.yaml", format!("{config}{more}"));
            sandbox.shell(&format!("rm -rf oc; oc adm release extract --insecure --included --install-config install-config.yaml --to oc {image}"));
            let mut by_oc = BTreeSet::new();
            for (file, text) in files_in(&sandbox.path("oc"))
                .iter()
                .filter(|(file, _)| file.starts_with("0000_"))
            {
                let objects = serde_yaml::Deserializer::from_slice(text)
                    .map(|text| Value::deserialize(text).unwrap());
                by_oc.extend(objects.filter_map(|object| {
                    Some(format!("{file} {}", object["metadata"]["name"].as_str()?))
                }));
            }
            let report = sandbox.json(&format!(
                "extract {image} --insecure --cluster install-config.yaml --to ours"
            ));
            let mut ours = BTreeSet::new();
            for file in items(&report["files"]) {
                let name = file["file"].as_str().unwrap();
                let ids = items(&file["resources"])
                    .iter()
                    .map(|id| id.as_str().unwrap().splitn(4, '/').last().unwrap());
                let is_own = sandbox
                    .path(&format!("real/{release}/manifests/{name}"))
                    .exists();
                ours.extend(ids.filter(|_| !is_own).map(|id| format!("{name} {id}")));
            }
            assert!(ours.len() > 400);
            assert_eq!(
                ours.symmetric_difference(&by_oc).collect::<Vec<_>>(),
                [""; 0],
                "{release} {more}"
            );
        }
    }
}
