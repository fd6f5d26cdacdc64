//! Many clusters at once.

use super::{CLUSTER_VERSION, INSTALL_CONFIG, parsed};
use crate::support::{BUG, CARVE_OUT, Sandbox, rows};
use insta::assert_snapshot;
use serde_json::json;

#[test]
fn a_fleet_is_judged_cluster_by_cluster() {
    let sandbox = Sandbox::new();
    let cluster = |id: &str, capability: &str| {
        CLUSTER_VERSION
            .replace("first", id)
            .replace("marketplace", capability)
            .replace("4.13.0", "4.11.0")
    };
    let fleet = [
        ("a", cluster("a", "marketplace")),
        ("b", cluster("b", "baremetal")),
        ("c", cluster("c", "Nonsense")),
    ];
    fleet
        .iter()
        .for_each(|(name, text)| sandbox.write(&format!("fleet/{name}.yaml"), text));
    assert_snapshot!(sandbox.run(&format!("exposure {BUG} --fleet fleet")));
    let list = json!({ "kind": "List", "items": fleet.map(|(_, text)| parsed(&text)) });
    sandbox.write("list.json", list.to_string());
    let clusters = &sandbox.json(&format!("exposure {BUG} --fleet list.json"))["fleet"]["clusters"];
    assert_eq!(
        rows(clusters, &["name", "gains"]),
        [r#"a {"baremetal":"overlap"}"#, "b {}", "c {}"]
    );
    sandbox
        .run(&format!("exposure {BUG} --fleet fleet/b.yaml"))
        .exits(0);
}

#[test]
fn a_fleet_is_whole_whatever_its_folders_are_called() {
    let sandbox = Sandbox::new();
    let paths = [
        "config/a.json",
        "config/more/b.json",
        "logs/c.yaml",
        "namespaces/d.yaml",
        "namespaces/more/e.yaml",
    ];
    for path in paths {
        sandbox.write(
            &format!("fleet/{path}"),
            parsed(&CLUSTER_VERSION.replace("first", path)).to_string(),
        );
    }
    ["one", "two"]
        .iter()
        .for_each(|name| sandbox.write(&format!("fleet/new/{name}.yaml"), INSTALL_CONFIG));
    let line = format!("exposure {CARVE_OUT} --fleet fleet");
    sandbox
        .run(&line)
        .says("in 7 of 7 clusters")
        .never_says("warning");
    sandbox.write("fleet/z.yaml", CLUSTER_VERSION.replace("first", paths[0]));
    sandbox
        .run(&line)
        .says("1 cluster with the id of another, and counted again: fleet/z.yaml:1");
}
