use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule};
use crate::common::resource::kind;
use crate::common::words;
use crate::common::yaml::{FieldPath, Segment, Span, Value};
use crate::input::payload::object;
use crate::model::cvo::merge::is_body_key;

pub static RULE: Rule = Rule {
    name: "unknown-field",
    level: Level::Warning,
    needs_from: false,
    summary: "A custom resource has a field that its CRD prunes.",
    details: "The field has no effect, and the operator sees a difference and rewrites the object on every pass.",
    quiet: "The schema preserves unknown fields, or the object is a ClusterOperator, whose body is never merged.",
    fix: "remove the field, or move it to where the CRD has it",
    incidents: "Bug 1960330",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let target = configuration.target;
    for task in target
        .live()
        .filter(|task| !task.id.is(kind::CLUSTER_OPERATOR))
    {
        let Some(definition) = target.definition_of(&task.id) else {
            continue;
        };
        let mut pruned = Vec::new();
        if !definition.object.at("spec.preserveUnknownFields").is_true() {
            find_pruned(
                &task.object,
                object::schema(&definition.object, task.version()),
                &mut FieldPath::default(),
                &mut pruned,
            );
        }
        if let Some((_, first)) = pruned.first() {
            let paths = || pruned.iter().map(|(path, _)| path);
            let message = format!(
                "{} has {}, which its CRD prunes",
                task.id.short(),
                words::some_of(paths().map(words::quoted), 3)
            );
            hits.push(
                Hit::new(
                    task,
                    task.at_span(*first, format!("not in {}", definition.id.short())),
                    message,
                )
                .items(paths()),
            );
        }
    }
}

fn find_pruned(
    value: &Value,
    schema: &Value,
    path: &mut FieldPath,
    pruned: &mut Vec<(FieldPath, Span)>,
) {
    if !schema.is_map() {
        return;
    }
    for (index, item) in value.items().iter().enumerate() {
        path.0.push(Segment::Index(index));
        find_pruned(item, &schema["items"], path, pruned);
        path.0.pop();
    }
    let is_resource = path.0.is_empty() || schema["x-kubernetes-embedded-resource"].is_true();
    for entry in value
        .entries()
        .iter()
        .filter(|entry| !is_resource || is_body_key(&entry.key))
    {
        path.0.push(Segment::Key(entry.key.clone()));
        match object::field_schema(schema, &entry.key) {
            Some(schema) => find_pruned(&entry.value, schema, path, pruned),
            None => pruned.push((path.clone(), entry.key_span)),
        }
        path.0.pop();
    }
}
