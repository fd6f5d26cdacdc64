use super::orphaned_resource::left_behind;
use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule};

pub static RULE: Rule = Rule {
    name: "tombstone-coverage",
    level: Level::Warning,
    needs_from: true,
    summary: "A tombstone is left out of a configuration that had the object.",
    details: "Its profiles, feature sets or gates are narrower than the old manifest's, so those clusters keep the \
        object.",
    quiet: "The object is still live there, or the tombstone only lacks the object's capability, which is usually \
        right.",
    fix: "give the tombstone the profiles, feature sets and gates that the object had",
    incidents: "OCPBUGS-74368",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let target = configuration.target;
    for old in left_behind(configuration) {
        if let Some(tombstone) = target
            .reading
            .with_id(&old.id)
            .find(|manifest| manifest.steering.is_tombstone())
        {
            let (key, why) = target
                .dropped(tombstone)
                .map(|dropped| (dropped.key(), dropped.to_string()))
                .unwrap_or_default();
            let message = format!(
                "the tombstone of {} misses clusters that have it",
                old.id.short()
            );
            hits.push(
                Hit::new(old, tombstone.annotation_location(&key, why), message)
                    .related(old.name_location("applied here")),
            );
        }
    }
}
