use crate::support::{Sandbox, manifest, rows};

const PAYLOAD: &str = "payloads/bug-2084215/4.11.2";
const TAG: &str = "cluster-baremetal-operator";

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
    let run = sandbox
        .run(&format!("diff {PAYLOAD} {PAYLOAD} --overlay {TAG}=mine"))
        .exits(1);
    run.says("turns on `baremetal`")
        .says(&format!("--> mine/0000_31_{TAG}_05_config.yaml:8"))
        .says(&format!("0000_31_{TAG}_06_deployment.yaml"));
}

#[test]
fn names_and_placeholders_are_filled_as_oc_does() {
    let sandbox = Sandbox::new();
    let data = "data:\n  image: example.com/dev/operator:latest\n  longer: example.com/dev/operator-other\n  \
        version: 0.0.1-snapshot\n  kubernetes: 0.0.1-snapshot-kubernetes\n  new: example.com/dev/new";
    sandbox.write(
        "mine/settings.yaml",
        manifest("v1 ConfigMap default/mine", &[], data),
    );
    sandbox.write("mine/sub-folder/ignored.yaml", "not: [yaml");
    let tags = format!(
        "- {{name: {TAG}, from: {{name: example.com/dev/operator}}}}\n  - {{name: new, from: {{name: example.com/dev/new}}}}"
    );
    sandbox.write(
        "mine/image-references",
        format!("kind: ImageStream\nspec:\n  tags:\n  {tags}"),
    );
    let run = sandbox
        .run(&format!("extract {PAYLOAD} --overlay {TAG}=mine --to out"))
        .exits(0);
    run.says("the payload has no image `new`, so its placeholder stays")
        .says("no version is known for `0.0.1-snapshot-kubernetes`");
    let written: serde_json::Value =
        serde_yaml::from_str(&sandbox.read(&format!("out/0000_50_{TAG}_settings.yaml"))).unwrap();
    let data = &serde_json::json!([written["data"]]);
    assert!(rows(data, &["image"])[0].starts_with("registry.example/ocp/release@sha256:"));
    assert_eq!(
        rows(data, &["longer", "version", "new"]),
        ["example.com/dev/operator-other 4.11.2 example.com/dev/new"]
    );
}
