use crate::analysis::lint::{Check, Fault, Faults, Group, Level, Live, Rule, RuleSet};
use crate::common::resource::kind;
use crate::common::words;
use crate::common::yaml::{FieldPath, Value};
use crate::input::payload::object;
use crate::model::cvo::merge;

pub static RULE: Rule = Rule {
    name: "unknown-field",
    group: Group::ApiServer,
    level: Level::Warning,
    since: RuleSet::V1,
    summary: "A custom resource has a field that its CRD prunes.",
    details: "A custom resource has a field that the schema in its CRD lacks.",
    why: "The field has no effect, and the operator sees a difference and rewrites the object on \
        every pass.",
    quiet: "The schema preserves unknown fields, or the object is a ClusterOperator, whose body \
        is never merged.",
    fix: "remove the field, or move it to where the CRD has it",
    incidents: "Bug 1960330",
    checks: &[Check::Object(check)],
    ..Rule::DEFAULTS
};

fn check(live: &Live<'_>, faults: &mut Faults) {
    let manifest = live.manifest;
    let Some(definition) = live.definition else {
        return;
    };
    if manifest.id.is(kind::CLUSTER_OPERATOR)
        || definition.object.at("spec.preserveUnknownFields").is_true()
    {
        return;
    }
    let schema = object::schema(&definition.object, manifest.version());
    let pruned = pruned_fields(&manifest.object, schema, &FieldPath::default());
    let Some(first) = pruned.first() else { return };
    let message = format!(
        "{} has {}, which its CRD prunes",
        manifest.id.short(),
        words::some_of(pruned.iter().map(words::quoted), 3)
    );
    let location = manifest
        .key_location(first)
        .labelled(format!("not in {}", definition.id.short()));
    faults.push(Fault::new(manifest, location, message).items(&pruned));
}

fn pruned_fields(value: &Value, schema: &Value, path: &FieldPath) -> Vec<FieldPath> {
    let mut pruned = Vec::new();
    if !schema.is_map() {
        return pruned;
    }
    for (index, item) in value.items().iter().enumerate() {
        pruned.extend(pruned_fields(item, &schema["items"], &path.index(index)));
    }
    let is_resource = path.0.is_empty() || schema["x-kubernetes-embedded-resource"].is_true();
    for entry in value
        .entries()
        .iter()
        .filter(|entry| !is_resource || merge::is_body_key(&entry.key))
    {
        match object::field_schema(schema, &entry.key) {
            Some(schema) => {
                pruned.extend(pruned_fields(&entry.value, schema, &path.key(&entry.key)))
            }
            None => pruned.push(path.key(&entry.key)),
        }
    }
    pruned
}
