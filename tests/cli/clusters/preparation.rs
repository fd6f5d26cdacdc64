//! The checklist of one cluster, hop by hop.

use super::objects::{cluster_version, config_map, describe, infrastructure};
use crate::support::{Sandbox, items, manifest, rows};
use insta::assert_snapshot;
use serde_json::{Value, json};

fn request(name: &str, provider: &str) -> String {
    let head = format!("cloudcredential.openshift.io/v1 CredentialsRequest default/{name}");
    manifest(&head, &[], &format!("spec: {{providerSpec: {provider}}}"))
}

fn aws(name: &str, actions: &str) -> String {
    let statement = format!("{{effect: Allow, resource: '*', action: [{actions}]}}");
    request(
        name,
        &format!("{{kind: AWSProviderSpec, statementEntries: [{statement}]}}"),
    )
}

fn gcp(permissions: &str) -> String {
    request(
        "disks-gcp",
        &format!("{{kind: GCPProviderSpec, permissions: [{permissions}]}}"),
    )
}

fn gates(data: &str) -> (&'static str, String) {
    let head = "v1 ConfigMap openshift-config-managed/admin-gates";
    ("10_gates_00", manifest(head, &[], &format!("data: {data}")))
}

/// Gives the payloads `a`, `b` and `c`, each a minor release after the one before.
fn path() -> Sandbox {
    let sandbox = Sandbox::empty();
    let first = aws("disks", "'ec2:Attach', 'ec2:Old'") + &gcp("disks.get");
    let second = aws("disks", "'ec2:Attach', 'ec2:Resize'") + &gcp("disks.get, disks.resize");
    let third = second.clone() + &aws("images", "'s3:Get'");
    let first_gates = gates("{ack-4.18-apis: Read this., ack-4.18-disks: And this.}");
    sandbox.payload("a", "4.18.0", &[first_gates, ("50_cloud_00", first)]);
    let later_gates = gates("{ack-4.19-apis: Read this too.}");
    sandbox.payload(
        "b",
        "4.19.0",
        &[later_gates.clone(), ("50_cloud_00", second)],
    );
    sandbox.payload("c", "4.20.0", &[later_gates, ("50_cloud_00", third)]);
    sandbox
}

fn manual_credentials(upgradeable_to: &str) -> Value {
    let annotations = json!({ "cloudcredential.openshift.io/upgradeable-to": upgradeable_to });
    json!({
        "kind": "CloudCredential",
        "metadata": { "annotations": annotations },
        "spec": { "credentialsMode": "Manual" },
    })
}

#[test]
fn each_hop_has_its_own_checklist_for_the_clusters_platform() {
    let sandbox = path();
    let acks = json!({ "ack-4.18-apis": "true", "ack-4.18-disks": "True" });
    let live_gates = json!({ "ack-4.18-boot-images": "Look.", "ack-4.17-apis": "Past." });
    describe(
        &sandbox,
        &[
            cluster_version(&["4.18.0"], &[]),
            infrastructure("AWS"),
            manual_credentials("4.18.0"),
            config_map("openshift-config", "admin-acks", acks),
            config_map("openshift-config-managed", "admin-gates", live_gates),
            config_map("shop", "admin-acks", json!({ "ack-4.18-disks": "true" })),
        ],
    );
    let report = sandbox.json("diff a b c --cluster cluster");
    let hops: Vec<&Value> = items(&report["hops"])
        .iter()
        .map(|hop| &hop["preparation"])
        .collect();
    assert_eq!(
        rows(&hops[0]["adminAcks"], &["key"]),
        ["ack-4.18-boot-images", "ack-4.18-disks"]
    );
    assert_eq!(rows(&hops[1]["adminAcks"], &["key"]), ["ack-4.19-apis"]);
    assert_eq!(
        rows(&hops[0]["requests"], &["cloud", "new", "gains", "loses"]),
        [r#"aws false ["ec2:Resize"] ["ec2:Old"]"#]
    );
    assert_eq!(
        report["preparation"]["upgradeableTo"],
        json!(["4.19.0", "4.20.0"])
    );

    let text = sandbox.run("diff a b c --cluster cluster").out;
    let sections = text
        .split("\n\n")
        .filter(|section| section.starts_with("Before"));
    assert_snapshot!(Vec::from_iter(sections).join("\n\n"));
}

#[test]
fn an_annotation_that_is_already_there_is_not_asked_for() {
    let sandbox = path();
    describe(&sandbox, &[manual_credentials("v4.19")]);
    let report = sandbox.json("diff a b c --cluster cluster");
    assert_eq!(report["preparation"]["upgradeableTo"], json!(["4.20.0"]));
}

#[test]
fn the_flag_names_the_platform_and_wins_over_files() {
    let sandbox = path();
    let clouds = |flags: &str| {
        let report = sandbox.json(&format!("diff a b {flags}"));
        rows(&report["preparation"]["requests"], &["cloud"])
    };
    describe(&sandbox, &[infrastructure("BareMetal")]);
    assert_eq!(clouds(""), ["aws", "gcp"]);
    assert!(clouds("--cluster cluster").is_empty());
    assert_eq!(clouds("--cluster cluster --cloud GCP"), ["gcp"]);
    sandbox
        .run("diff a b --cloud azur")
        .refuses("did you mean `azure`?");

    describe(&sandbox, &[infrastructure("Mainframe")]);
    assert_eq!(clouds("--cluster cluster"), ["aws", "gcp"]);
    sandbox
        .run("diff a b --cluster cluster")
        .says("`Mainframe` is not a platform");
}

#[test]
fn nodes_reboot_for_any_image_in_their_configuration_unless_the_cluster_is_hosted() {
    let sandbox = Sandbox::empty();
    let release = |version: &str, pause_image: &str| {
        sandbox.payload(&format!("v{version}"), version, &[]);
        let tags = json!([
            { "name": "rhel-coreos", "from": { "kind": "DockerImage", "name": "one.example/a@sha256:01" } },
            { "name": "pod", "from": { "kind": "DockerImage", "name": pause_image } },
        ]);
        let stream = json!({ "kind": "ImageStream", "metadata": { "name": version }, "spec": { "tags": tags } });
        let path = format!("v{version}/release-manifests/image-references");
        sandbox.write(&path, stream.to_string());
    };
    release("4.18.0", "one.example/a@sha256:02");
    release("4.18.1", "mirror.example/a@sha256:02");
    release("4.18.2", "one.example/a@sha256:03");
    sandbox
        .run("diff v4.18.0 v4.18.1")
        .says("The node images stay the same.");
    sandbox
        .run("diff v4.18.0 v4.18.2")
        .says("`pod` changes, so every node reboots.");
    sandbox
        .run("diff v4.18.0 v4.18.2 --profile ibm-cloud-managed")
        .says("when their node pool is updated")
        .never_says("reboot");
}
