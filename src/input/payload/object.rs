//! What the common kinds of object say, for manifests and generated objects alike.

use crate::common::resource::{ResourceId, kind};
use crate::common::yaml::Value;

/// Returns where a workload keeps its pod template.
pub fn pod_template_path(id: &ResourceId) -> Option<&'static str> {
    if id.is(kind::CRON_JOB) {
        return Some("spec.jobTemplate.spec.template");
    }
    id.is_any(&[
        kind::DEPLOYMENT,
        kind::DAEMON_SET,
        kind::STATEFUL_SET,
        kind::JOB,
    ])
    .then_some("spec.template")
}

/// Returns a workload's pod template.
pub fn pod_template<'a>(id: &ResourceId, object: &'a Value) -> Option<&'a Value> {
    pod_template_path(id).map(|path| object.at(path))
}

/// Says whether all the wanted labels are there.
pub fn has_labels(labels: &Value, wanted: &Value) -> bool {
    wanted
        .entries()
        .iter()
        .all(|entry| labels[&entry.key] == entry.value)
}

/// Says whether a label selector matches.
pub fn selects(selector: &Value, labels: &Value) -> bool {
    let mut expressions = selector["matchExpressions"].items().iter();
    has_labels(labels, &selector["matchLabels"])
        && expressions.all(|expression| holds(expression, labels))
}

fn holds(expression: &Value, labels: &Value) -> bool {
    let label = labels.get(expression["key"].text());
    let is_listed = label.is_some_and(|label| expression["values"].items().contains(label));
    match expression["operator"].text() {
        "In" => is_listed,
        "NotIn" => !is_listed,
        "Exists" => label.is_some(),
        _ => label.is_none(),
    }
}

/// Returns a CRD's schema for one version.
pub fn schema<'a>(definition: &'a Value, version: &str) -> &'a Value {
    definition
        .at("spec.versions")
        .find("name", version)
        .at("schema.openAPIV3Schema")
}

/// Returns the schema of one field of an object. That is null if the field may hold anything, and
/// absent if the server prunes it.
pub fn field_schema<'a>(schema: &'a Value, key: &str) -> Option<&'a Value> {
    let others = &schema["additionalProperties"];
    let takes_others = others.is_map()
        || others.is_true()
        || schema["x-kubernetes-preserve-unknown-fields"].is_true();
    schema["properties"]
        .get(key)
        .or(takes_others.then_some(others))
}
