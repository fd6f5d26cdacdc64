//! Site files, patches, templates and fleets.

use super::{CLUSTER_VERSION, INSTALL_CONFIG, must_gather, parsed, values};
use crate::support::image::{gzip, tar};
use crate::support::{CARVE_OUT, Sandbox, rows};
use serde_json::json;

const OVERRIDES: &str = r#"'{"capabilities": {"baselineCapabilitySet": "None"}}'"#;

fn cluster_instance(name: &str) -> String {
    format!(
        "kind: ClusterInstance\nmetadata: {{name: {name}}}\nspec:\n  baseDomain: example.com\n  \
         installConfigOverrides: {OVERRIDES}\n"
    )
}

fn agent_cluster_install(name: &str) -> String {
    format!(
        "kind: AgentClusterInstall\nmetadata:\n  name: {name}\n  annotations:\n    \
         agent-install.openshift.io/install-config-overrides: {OVERRIDES}\n\
         spec: {{platformType: VSphere}}\n"
    )
}

fn site_config(clusters: &[&str]) -> String {
    let mut text = String::from("kind: SiteConfig\nspec:\n  clusters:\n");
    for name in clusters {
        text += &format!("  - clusterName: {name}\n    installConfigOverrides: {OVERRIDES}\n");
    }
    text
}

#[track_caller]
fn assert_reads(sandbox: &Sandbox, flags: &str, expected: &[&str]) {
    let read = values(sandbox, flags);
    for value in expected {
        assert!(
            read.contains(&format!("{value} false")),
            "{value}: {read:?}"
        );
    }
}

#[test]
fn a_site_file_gives_its_install_config_overrides() {
    let sandbox = Sandbox::new();
    for (text, cloud) in [
        (cluster_instance("cell"), "cloud baremetal"),
        (site_config(&["cell"]), "cloud baremetal"),
        (agent_cluster_install("cell"), "cloud vsphere"),
    ] {
        sandbox.write("site.yaml", text);
        assert_reads(&sandbox, "--cluster site.yaml", &["baseline None", cloud]);
    }
    sandbox.write("site.yaml", "kind: ClusterInstance\nspec: {}");
    assert_reads(&sandbox, "--cluster site.yaml", &["baseline vCurrent"]);
}

#[test]
fn a_slip_in_a_site_file_is_refused() {
    let sandbox = Sandbox::new();
    let site = cluster_instance("cell");
    for (text, cause) in [
        (
            site.replace("}}'", "}'"),
            "site.yaml:5 (install-config overrides):1",
        ),
        (
            site.replace('\'', ""),
            "site.yaml:5: the install-config overrides must be one string",
        ),
        (
            site.replace("Overrides", "Override"),
            "must be spelt `installConfigOverrides`",
        ),
        (
            site.replace("  install", "install"),
            "site.yaml:5: this key belongs under `spec`",
        ),
        (
            site_config(&["north", "south"]),
            "one is south, at site.yaml:6",
        ),
    ] {
        sandbox.write("site.yaml", text);
        sandbox
            .run(&format!("diff {CARVE_OUT} --cluster site.yaml"))
            .refuses(cause);
    }
}

#[test]
fn a_patch_overrides_only_what_it_states() {
    let sandbox = Sandbox::new();
    sandbox.write("install", INSTALL_CONFIG);
    sandbox.write("live", CLUSTER_VERSION);
    sandbox.write(
        "channel",
        "kind: ClusterVersion\nspec: {channel: stable-4.14}",
    );
    sandbox.write(
        "console",
        "kind: ClusterVersion\nspec: {capabilities: {additionalEnabledCapabilities: [Console]}}",
    );
    for base in ["install", "live"] {
        let flags = format!("--cluster {base} --cluster channel");
        assert_reads(&sandbox, &flags, &["baseline None", "enable marketplace"]);
        let flags = format!("--cluster console {flags}");
        assert_reads(&sandbox, &flags, &["baseline None", "enable Console"]);
    }
}

#[test]
fn files_taken_out_of_an_insights_archive_are_known_by_their_shape() {
    let sandbox = Sandbox::new();
    let mut version = parsed(CLUSTER_VERSION);
    version.as_object_mut().unwrap().remove("kind");
    sandbox.write("a.json", version.to_string());
    let status = json!({ "platformStatus": { "type": "Azure" } });
    let infrastructure = json!({ "metadata": { "name": "cluster" }, "status": status });
    sandbox.write("b.json", infrastructure.to_string());
    let flags = "--cluster a.json --cluster b.json";
    assert_reads(&sandbox, flags, &["baseline None", "cloud azure"]);
}

#[test]
fn a_broken_file_stops_the_command_only_if_it_describes_the_cluster() {
    let sandbox = Sandbox::new();
    let line = format!("diff {CARVE_OUT} --cluster repo");
    sandbox.write("repo/cluster.yaml", INSTALL_CONFIG);
    sandbox.write("repo/chart.yaml", "kind: Secret\ndata: {{ .Values.data }}");
    sandbox.write(
        "repo/policy.yaml",
        "kind: Policy\nspec:\n  kind: ClusterVersion\n  a: [",
    );
    sandbox.write("repo/logo.json", [0xff, 0xd8, 0xff]);
    sandbox.write("notes.yaml", "kind: Node");
    sandbox
        .run(&format!("{line} --cluster notes.yaml"))
        .exits(0)
        .says("repo/chart.yaml:2: this template says nothing of the cluster")
        .says("repo/policy.yaml:4")
        .says("repo/logo.json: this is not UTF-8")
        .says("notes.yaml says nothing of the cluster");

    for template in [
        "kind: FeatureGate\nspec: {featureSet: {{ set }}}",
        "kind: FeatureGate\nspec: {featureSet: '{{ set }}'}",
        "kind: List\n{% if preview %}\nitems:\n- kind: FeatureGate\n",
    ] {
        sandbox.write("repo/more.yaml", template);
        sandbox
            .run(&line)
            .refuses("this is a template, with its first mark on line 2");
    }
}

fn fleet_sources(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.json(&format!("exposure {CARVE_OUT} --fleet fleet"));
    rows(&report["fleet"]["clusters"], &["source"])
}

#[test]
fn two_clusters_of_different_kinds_are_never_taken_for_one() {
    let gathered = must_gather(&[(
        "cluster-scoped-resources/config.openshift.io/clusterversions.yaml",
        CLUSTER_VERSION.replace("first", "gathered"),
    )]);
    let forms: [(&str, Vec<u8>); 6] = [
        ("a.yaml", CLUSTER_VERSION.into()),
        ("b.yaml", INSTALL_CONFIG.into()),
        ("c.yaml", cluster_instance("north").into()),
        ("d.yaml", agent_cluster_install("south").into()),
        ("e.yaml", "kind: HostedCluster".into()),
        ("west/racks/f.tar.gz", gzip(&tar(&gathered))),
    ];
    for (number, first) in forms.iter().enumerate() {
        for second in &forms[number + 1..] {
            let sandbox = Sandbox::new();
            for (name, bytes) in [first, second] {
                sandbox.write(&format!("fleet/{name}"), bytes);
            }
            assert_eq!(fleet_sources(&sandbox).len(), 2, "{} {}", first.0, second.0);
        }
    }
}

#[test]
fn the_files_of_one_cluster_count_once_and_the_others_are_named() {
    let sandbox = Sandbox::new();
    let patch = "kind: ClusterVersion\nspec: {capabilities: {baselineCapabilitySet: v4.11}}";
    for (path, text) in [
        ("cell/agent.yaml", agent_cluster_install("cell").as_str()),
        ("cell/instance.yaml", &cluster_instance("cell")),
        ("core/install-config.yaml", INSTALL_CONFIG),
        ("core/later/patch.yaml", patch),
        ("edge/install-config.yaml", INSTALL_CONFIG),
        ("edge/version.yaml", CLUSTER_VERSION),
        ("sites.yaml", &site_config(&["north", "south"])),
        (
            "channel.yaml",
            "kind: ClusterVersion\nspec: {channel: fast-4.14}",
        ),
        ("east.yaml.txt", CLUSTER_VERSION),
        ("racks.yaml", "kind: Rack"),
    ] {
        sandbox.write(&format!("fleet/{path}"), text);
    }
    sandbox.write("fleet/cut.tar.gz", &gzip(&[7; 4096])[..20]);
    assert_eq!(
        fleet_sources(&sandbox),
        [
            "fleet/cell/agent.yaml:1",
            "fleet/core/install-config.yaml:1",
            "fleet/edge/version.yaml:1",
            "fleet/sites.yaml:4",
            "fleet/sites.yaml:6"
        ]
    );
    sandbox
        .run(&format!("exposure {CARVE_OUT} --fleet fleet"))
        .says(
            "3 files gave no cluster: fleet/channel.yaml, fleet/east.yaml.txt and fleet/racks.yaml",
        )
        .says("warning: fleet/cut.tar.gz");
}
