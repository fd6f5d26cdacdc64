use crate::analysis::diff::{Edit, FieldChange};
use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Changed, Check, Hit, Rule};
use crate::common::words;
use crate::common::yaml::Segment;
use crate::input::payload::annotation;

pub static RULE: Rule = Rule {
    name: "stale-key",
    level: Level::Warning,
    needs_from: true,
    summary: "A label, annotation or ConfigMap key is dropped, and stays on updated clusters.",
    details: "The operator adds and sets these keys, and never removes one. It is a warning for run-level and \
        pod-security labels, and otherwise a note.",
    quiet: "The key is set to \"\", or only steers the operator.",
    fix: "keep the key with the value \"\", or have the component remove it",
    incidents: "OCPBUGS-959",
    check: Check::Change(check),
};

const GRAVE_LABELS: [&str; 2] = ["openshift.io/run-level", "pod-security.kubernetes.io/"];

fn check(
    &Changed {
        old,
        new,
        comparison,
        ..
    }: &Changed<'_>,
    hits: &mut Vec<Hit>,
) {
    let stale: Vec<&FieldChange> = comparison
        .fields
        .iter()
        .filter(|field| is_stale(field) && !annotation::steers(field.path.last_key()))
        .collect();
    let is_grave = |field: &FieldChange| {
        GRAVE_LABELS
            .iter()
            .any(|start| field.path.last_key().starts_with(start))
    };
    if let Some(worst) = stale.iter().rev().max_by_key(|field| is_grave(field)) {
        let keys = words::some_of(
            stale
                .iter()
                .map(|field| words::quoted(field.path.last_key())),
            3,
        );
        let holder = worst
            .path
            .keys()
            .rev()
            .skip(1)
            .collect::<Vec<_>>()
            .into_iter()
            .rfold(&old.object, |value, key| &value[key]);
        let hit = Hit::new(
            new,
            new.name_location(""),
            format!(
                "{} drops {keys}, which updated clusters keep",
                new.id.short()
            ),
        );
        hits.push(
            hit.related(old.entry_location(holder, worst.path.last_key(), "this stays"))
                .unless(is_grave(worst), Level::Note),
        );
    }
}

pub fn is_stale(field: &FieldChange) -> bool {
    let is_key_of_map = matches!(field.path.0.as_slice(), [.., Segment::Key(map), Segment::Key(_)] if ["labels", "annotations", "data", "binaryData"].contains(&map.as_str()));
    field.undelivered
        && field.change == Edit::Removed
        && is_key_of_map
        && field.before.as_ref().is_some_and(|value| !value.is_empty())
}
