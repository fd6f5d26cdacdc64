//! The objects and payloads that the tests of clusters are built from.

use crate::support::{Sandbox, items, rows};
use serde_json::{Value, json};

/// `history` is newest first, each entry as `4.18.1` or `4.18.2 Partial`.
pub fn cluster_version(history: &[&str], conditions: &[Value]) -> Value {
    let mut entries = Vec::new();
    for entry in history {
        let (version, state) = entry.split_once(' ').unwrap_or((entry, "Completed"));
        entries.push(json!({ "version": version, "state": state }));
    }
    json!({
        "kind": "ClusterVersion",
        "metadata": { "name": "version" },
        "status": { "history": entries, "conditions": conditions },
    })
}

/// `state` is written as `Upgradeable=False`.
pub fn condition(state: &str, reason: &str, message: &str) -> Value {
    let (kind, status) = state.split_once('=').unwrap();
    json!({ "type": kind, "status": status, "reason": reason, "message": message })
}

pub fn infrastructure(platform: &str) -> Value {
    json!({ "kind": "Infrastructure", "status": { "platformStatus": { "type": platform } } })
}

pub fn config_map(namespace: &str, name: &str, data: Value) -> Value {
    json!({ "kind": "ConfigMap", "metadata": { "namespace": namespace, "name": name }, "data": data })
}

/// Writes the objects to the file `cluster`.
pub fn describe(sandbox: &Sandbox, objects: &[Value]) {
    let list = json!({ "kind": "List", "items": objects });
    sandbox.write("cluster", serde_json::to_string_pretty(&list).unwrap());
}

/// Gives a sandbox with a nearly empty payload for each version, in a folder of that name.
pub fn releases(versions: &[&str]) -> Sandbox {
    let sandbox = Sandbox::empty();
    for version in versions {
        sandbox.payload(&format!("v{version}"), version, &[]);
    }
    sandbox
}

/// Gives the level and subject of each finding of one rule.
pub fn findings(sandbox: &Sandbox, line: &str, rule: &str) -> Vec<String> {
    let report = sandbox.json(line);
    let all = items(&report["findings"]).iter();
    let own = Value::from_iter(all.filter(|finding| finding["rule"] == rule).cloned());
    rows(&own, &["level", "about"])
}
