use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule};
use crate::common::release::{Capabilities, Capability};
use crate::common::words;
use crate::input::payload::annotation;
use crate::model::cvo::{Cause, Loaded, Task, Trigger};
use std::collections::{BTreeMap, BTreeSet};

pub static RULE: Rule = Rule {
    name: "implicit-capability",
    level: Level::Error,
    needs_from: false,
    summary: "An update turns on a capability that the cluster did not ask for.",
    details: "When a manifest needs a capability, and a manifest with the same id is already applied without it, the \
        outgoing operator enables that capability for good. Tombstones count. Without an outgoing payload, the payload \
        is updated to itself. A capability that is new in the target gets one note, since that is how a component \
        becomes optional.",
    quiet: "The capability is forced, always enabled, or added by a baseline that grew.",
    fix: "give the manifest that needs the capability a new name, and add a tombstone without the capability for the \
        old name",
    incidents: "Bug 2084215, OCPBUGS-20331, OCPBUGS-18326, OCPBUGS-57129",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let Some(transition) = configuration.transition else {
        return;
    };
    let mut brought = BTreeMap::new();
    for trigger in transition.effective_triggers() {
        let Trigger {
            capability,
            cause,
            applied,
            wanting,
        } = trigger;
        let subject = wanting.id.short();
        let location =
            wanting.annotation_location(annotation::CAPABILITY, format!("{subject} needs it here"));
        let hit = if *cause == Cause::CarveOut {
            let message = format!(
                "`{capability}` is new, and stays on for every cluster that already has its resources"
            );
            Hit::general(location, message)
                .aside()
                .fix("nothing: this is how a component becomes optional")
        } else if transition
            .before
            .payload
            .release
            .capabilities
            .contains(capability)
        {
            let ids = brought
                .entry((capability, trigger.requires()))
                .or_insert_with(|| {
                    let mut enabled = trigger.requires() | &transition.after.always_enabled;
                    enabled.insert(capability.clone());
                    brought_by(capability, &enabled, &transition.after)
                        .map(|task| task.id.clone())
                        .collect::<BTreeSet<_>>()
                });
            let more = match ids.len() - usize::from(ids.contains(&wanting.id)) {
                0 => String::new(),
                number => format!(
                    "; this one brings {}",
                    words::count(number, "more resource")
                ),
            };
            let message =
                format!("this update turns on `{capability}`, which the cluster did not ask for");
            let hit = Hit::new(wanting, location, message)
                .related(applied.name_location("and is already applied here, without it"))
                .note(format!("a capability cannot be turned off again{more}"))
                .fix(fix(trigger));
            if configuration.is_refused {
                hit.aside()
                    .note("the operator refuses a minor update in this feature set")
            } else {
                hit
            }
        } else {
            continue;
        };
        hits.push(
            hit.about(capability)
                .when(trigger.requires().clone(), [capability.clone()].into()),
        );
    }
}

pub fn fix(trigger: &Trigger) -> &'static str {
    match trigger.cause {
        _ if trigger.wanting.steering.is_tombstone() => "take the capability off the tombstone",
        _ if trigger.applied.steering.is_tombstone() => {
            "give the manifest that needs the capability a name that no tombstone has"
        }
        Cause::Overlap => "give one of the two a name of its own",
        _ => RULE.fix,
    }
}

/// The live tasks that a cluster with `enabled` applies only because `capability` is among them.
pub fn brought_by<'a>(
    capability: &'a Capability,
    enabled: &'a Capabilities,
    loaded: &'a Loaded,
) -> impl Iterator<Item = &'a Task> {
    loaded.live().filter(move |task| {
        loaded.needs(task).contains(capability) && loaded.needs(task).is_subset(enabled)
    })
}
