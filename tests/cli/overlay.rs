//! `--overlay`.

use crate::support::{Sandbox, files_in, manifest, rows};
use serde_json::{Value, json};

const PAYLOAD: &str = "payloads/bug-2084215/4.11.2";
const TAG: &str = "cluster-baremetal-operator";

fn config_map(name: &str, annotations: &[&str]) -> String {
    manifest(&format!("v1 ConfigMap default/{name}"), annotations, "")
}

/// Makes the payload `p`, with the images `lamp`, `bulb` and `fan`.
fn payload_with(files: &[(&str, String)]) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.payload("p", "4.18.0", files);
    let mut tags = Vec::new();
    for tag in ["lamp", "bulb", "fan"] {
        tags.push(json!({"name": tag, "from": {"name": format!("registry.example/built:{tag}")}}));
    }
    tags[0]["annotations"] = json!({"io.openshift.build.versions": "glass=1.2.3"});
    let stream =
        json!({"kind": "ImageStream", "metadata": {"name": "4.18.0"}, "spec": {"tags": tags}});
    sandbox.write("p/release-manifests/image-references", stream.to_string());
    sandbox
}

/// Returns the names of the payload's files once `mine` is put on it, without `0000_` and `.yaml`.
fn overlaid_files(sandbox: &Sandbox) -> Vec<String> {
    sandbox
        .run("extract p --overlay lamp=mine --to out")
        .exits(0);
    let names = files_in(&sandbox.path("out")).into_keys();
    let stems = names.filter_map(|name| {
        Some(
            name.strip_prefix("0000_")?
                .strip_suffix(".yaml")?
                .to_owned(),
        )
    });
    stems.filter(|stem| !stem.starts_with("00_")).collect()
}

#[test]
fn findings_point_into_the_authors_files() {
    let sandbox = Sandbox::new();
    let shared = manifest(
        "v1 ConfigMap openshift-machine-api/kube-rbac-proxy",
        &["capability=baremetal"],
        "",
    );
    sandbox.write(&format!("mine/0000_31_{TAG}_05_config.yaml"), shared);
    sandbox.run(&format!("diff {PAYLOAD} {PAYLOAD}")).exits(0);
    sandbox
        .run(&format!("diff {PAYLOAD} {PAYLOAD} --overlay {TAG}=mine"))
        .exits(1)
        .says("turns on `baremetal`")
        .says(&format!("--> mine/0000_31_{TAG}_05_config.yaml:8"));
}

#[test]
fn placeholders_are_filled_as_oc_does() {
    let sandbox = payload_with(&[]);
    let expected = [
        ("dev.example/all:lamp", "registry.example/built:lamp"),
        ("dev.example/all:bulb", "registry.example/built:bulb"),
        ("dev.example/all:lamp-post", "dev.example/all:lamp-post"),
        (
            "--image=dev.example/fan:v2 x",
            "--image=registry.example/built:fan x",
        ),
        ("dev.example/fanfare", "dev.example/fanfare"),
        ("dev.example/new", "dev.example/new"),
        ("0.0.1-snapshot", "4.18.0"),
        ("v0.0.1-snapshot", "v0.0.1-snapshot"),
        ("0.0.1-snapshot-glass", "1.2.3"),
        ("0.0.1-snapshot-steel", "0.0.1-snapshot-steel"),
    ];
    let mut body = String::from("values:");
    for (written, _) in expected {
        body += &format!("\n- '{written}'");
    }
    sandbox.write(
        "mine/a.yaml",
        manifest("example.com/v1 Lamp default/a", &[], &body),
    );
    sandbox.write("mine/sub-folder/ignored.yaml", "not: [yaml");
    sandbox.write(
        "mine/image-references",
        "kind: ImageStream\nspec:\n  tags:\n\
        \x20 - {name: lamp, from: {kind: DockerImage, name: 'dev.example/all:lamp'}}\n\
        \x20 - {name: bulb, From: {kind: DockerImage, Name: 'dev.example/all:bulb'}}\n\
        \x20 - {name: fan, from: {kind: DockerImage, name: dev.example/fan}}\n\
        \x20 - {name: new, from: {kind: DockerImage, name: dev.example/new}}\n",
    );
    sandbox
        .run("extract p --overlay lamp=mine --to out")
        .says("no version is known for `0.0.1-snapshot-steel`");
    let written: Value = serde_yaml::from_str(&sandbox.read("out/0000_50_lamp_a.yaml")).unwrap();
    assert_eq!(written["values"], json!(expected.map(|(_, filled)| filled)));
    let findings = &sandbox.json("lint p --overlay lamp=mine")["findings"];
    assert!(rows(findings, &["rule", "about"]).contains(&"unknown-image-tag new".into()));
}

#[test]
fn only_the_files_that_it_replaces_are_dropped() {
    let sandbox = payload_with(&[
        ("10_shared_ours", config_map("ours", &[])),
        ("10_shared_theirs", config_map("theirs", &[])),
        ("20_lamp_moved", config_map("moved", &[])),
        (
            "20_lamp_partly",
            config_map("half", &[]) + &config_map("other-half", &[]),
        ),
        ("20_other_steering", config_map("steered", &[])),
        ("50_fan_copied", config_map("copied", &[])),
        ("50_lamp_absent", config_map("absent", &[])),
    ]);
    sandbox.write("mine/0000_10_shared_ours.yaml", config_map("ours", &[]));
    let all = ["moved", "half", "copied"]
        .map(|name| config_map(name, &[]))
        .concat();
    sandbox.write(
        "mine/new.yaml",
        all + &config_map("steered", &["feature-set=Default"]),
    );
    assert_eq!(
        overlaid_files(&sandbox),
        [
            "10_shared_ours",
            "10_shared_theirs",
            "20_lamp_partly",
            "20_other_steering",
            "50_fan_copied",
            "50_lamp_absent",
            "50_lamp_new",
        ]
    );
    sandbox
        .run("lint p --overlay lamp=mine")
        .says("although the overlay lacks them: 0000_50_lamp_absent.yaml")
        .says("`cvosim pr` sees removals");
}

#[test]
fn an_unchanged_folder_changes_nothing_and_hides_no_overlap() {
    let ours = config_map("proxy", &["capability=Console"]);
    let sandbox = payload_with(&[
        ("30_a_proxy", config_map("proxy", &[])),
        ("30_a_proxy_2", ours.clone()),
    ]);
    sandbox.write("mine/0000_30_a_proxy.yaml", ours);
    assert_eq!(overlaid_files(&sandbox), ["30_a_proxy", "30_a_proxy_2"]);
    assert_eq!(
        sandbox.json("diff p p --overlay lamp=mine")["resources"],
        json!([])
    );
    sandbox
        .run("lint p --overlay lamp=mine")
        .exits(1)
        .says("turns on `Console`");
}
