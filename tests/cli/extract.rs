use crate::clusters::CLUSTER_VERSION;
use crate::support::{Sandbox, files_in, manifest};

const UPDATE: &str =
    "extract payloads/carve-out/4.14.0 --from payloads/carve-out/4.13.0 --baseline None";

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    files_in(&sandbox.path(folder)).into_keys().collect()
}

#[test]
fn an_update_gets_the_credentials_of_what_it_turns_on() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("{UPDATE} --credentials-requests --to update"))
        .exits(0)
        .says("ImageRegistry");
    assert_eq!(
        names(&sandbox, "update"),
        ["0000_50_image-registry_01_credentials.yaml"]
    );
    sandbox
        .run(
            "extract payloads/carve-out/4.14.0 --baseline None --credentials-requests --to install",
        )
        .exits(0);
    assert!(names(&sandbox, "install").is_empty());
}

#[test]
fn only_an_untouched_extract_is_replaced() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{UPDATE} --to out")).exits(0);
    assert!(names(&sandbox, "out").len() > 5);
    sandbox
        .run(&format!("{UPDATE} --to out --credentials-requests"))
        .exits(0);
    let [only] = &names(&sandbox, "out")[..] else {
        panic!("the earlier files stayed")
    };
    sandbox.edit(&format!("out/{only}"), "kind:", "# edited\nkind:");
    sandbox.write("other/notes.txt", "mine");
    for folder in ["out", "other"] {
        let before = files_in(&sandbox.path(folder));
        sandbox
            .run(&format!("{UPDATE} --to {folder}"))
            .refuses("it holds other files");
        assert_eq!(files_in(&sandbox.path(folder)), before);
    }
}

#[test]
fn bad_input_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("{UPDATE} --enable Nonsense --to out"))
        .refuses("not a capability");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_copy_under_another_name_is_the_users() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{UPDATE} --to out")).exits(0);
    let original = sandbox.read(&format!("out/{}", names(&sandbox, "out")[0]));
    sandbox.write("out/0000_copy.yaml", &original);
    sandbox
        .run(&format!("{UPDATE} --to out"))
        .refuses("such as out/0000_copy.yaml");
    assert_eq!(sandbox.read("out/0000_copy.yaml"), original);
}

#[test]
fn a_path_through_a_missing_folder_is_checked_where_it_leads() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/notes.txt", "mine");
    sandbox
        .run(&format!("{UPDATE} --to mine/new/.."))
        .refuses("such as mine/notes.txt");
    assert!(!sandbox.path("mine/new").exists());
}

#[test]
fn an_interrupted_run_does_not_block_the_next() {
    let sandbox = Sandbox::new();
    // With no room for any file, the kernel ends the run at its first write.
    let interrupted = sandbox.try_shell(&format!(
        "ulimit -c 0; ulimit -f 0; cvosim {UPDATE} --to out"
    ));
    assert_ne!(interrupted.code, Some(0));
    assert!(!names(&sandbox, "out").is_empty());
    sandbox.run(&format!("{UPDATE} --to out")).exits(0);
    assert!(
        names(&sandbox, "out")
            .iter()
            .all(|name| name.starts_with("0000_"))
    );
}

#[test]
fn only_the_requests_of_the_clusters_platform_are_extracted() {
    let sandbox = Sandbox::empty();
    let request = |name: &str, annotations: &[&str], body: &str| {
        let head = format!("cloudcredential.openshift.io/v1 CredentialsRequest default/{name}");
        manifest(&head, annotations, body)
    };
    let requests = [
        request("aws", &[], "spec: {providerSpec: {kind: AWSProviderSpec}}"),
        request("gcp", &[], "spec: {providerSpec: {kind: GCPProviderSpec}}"),
        request("gone", &["delete=true"], ""),
    ];
    sandbox.payload("new", "4.18.0", &[("50_cloud_00", requests.concat())]);
    sandbox.write("cluster", "baseDomain: example.com\nplatform: {aws: {}}");
    let line = "extract new --to out --cluster cluster";
    sandbox
        .run(&format!("{line} --credentials-requests"))
        .says("wrote 1 CredentialsRequest for aws");
    assert!(!sandbox.read("out/0000_50_cloud_00.yaml").contains("gcp"));
    sandbox.run(line).says("wrote 4 manifests");
}

#[test]
fn the_release_that_the_cluster_runs_is_the_outgoing_one() {
    let sandbox = Sandbox::new();
    let cluster = CLUSTER_VERSION.replace(
        "registry.example/release:4.13.0",
        "payloads/carve-out/4.13.0",
    );
    sandbox.write("cluster", cluster);
    sandbox
        .run("extract payloads/carve-out/4.14.0 --cluster cluster --to out --offline")
        .says("4.13.0 → 4.14.0")
        .says("ImageRegistry")
        .never_says("warning");
}
