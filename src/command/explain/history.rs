//! What each hop of a path does to a capability or to a resource.

use super::capability::gain_of;
use super::report::{Event, EventDetail};
use super::resource;
use crate::analysis::diff::{Change, ResourceChange};
use crate::common::release::Capability;
use crate::common::resource::ResourceId;
use crate::common::words;
use crate::model::cvo::{Journey, Leg, Loaded, Running};
use std::collections::BTreeSet;

/// Tells whether the cluster has a capability after each hop, and which resources come to need it.
pub fn of_capability(name: &Capability, journey: &Journey) -> Vec<Event> {
    let first = journey.first();
    let state = if first.before.enabled.contains(name) {
        "enabled"
    } else {
        "not enabled"
    };
    let mut events = vec![Event::new(
        &first.hop.from.version,
        format!(
            "{state}; {}",
            how_much_needs(name, &first.transition.before)
        ),
    )];
    for leg in &journey.legs {
        let what = format!(
            "{}; {}",
            capability_change(name, leg),
            how_much_needs(name, &leg.transition.after)
        );
        let mut event = Event::new(&leg.hop, what);
        let before = needing(name, &leg.transition.before);
        let after = needing(name, &leg.transition.after);
        let come = after
            .difference(&before)
            .map(|id| format!("+ {}", id.qualified()));
        let gone = before
            .difference(&after)
            .map(|id| format!("- {}", id.qualified()));
        let lines: Vec<String> = come.chain(gone).collect();
        if !lines.is_empty() {
            let heading = "resources that need it".into();
            event.details.push(EventDetail { heading, lines });
        }
        events.push(event);
    }
    events
}

fn capability_change(name: &Capability, leg: &Leg) -> String {
    if let Some(gain) = gain_of(name, leg) {
        format!("turned on ({}, {})", gain.cause, gain.cause.verdict())
    } else if leg.after.enabled.contains(name) {
        "stays enabled".into()
    } else if leg.before.enabled.contains(name) {
        "no longer enabled, because none of its feature gates is on".into()
    } else {
        "stays off".into()
    }
}

fn how_much_needs(name: &Capability, loaded: &Loaded) -> String {
    if loaded.known.contains(name) {
        format!(
            "needed by {}",
            words::count(needing(name, loaded).len(), "resource")
        )
    } else {
        "the operator does not know it".into()
    }
}

fn needing<'a>(name: &Capability, loaded: &'a Loaded) -> BTreeSet<&'a ResourceId> {
    let tasks = loaded
        .live()
        .filter(|task| loaded.needs(task).contains(name));
    tasks.map(|task| &task.id).collect()
}

/// Tells what each hop does to a resource.
pub fn of_resource(id: &ResourceId, journey: &Journey) -> Vec<Event> {
    let states = journey.states();
    let first = states[0];
    let mut events = vec![Event::new(
        &first.loaded.payload.version,
        format!("it {}", resource::state(id, first)),
    )];
    for (leg, ends) in journey.legs.iter().zip(states.windows(2)) {
        let change = resource::change(id, ends);
        let mut event = Event::new(
            &leg.hop,
            resource_change(id, change.as_ref(), ends[0], ends[1]),
        );
        if let Some(change) = change {
            event
                .details
                .extend(change.details().into_iter().map(EventDetail::from));
        }
        events.push(event);
    }
    events
}

fn resource_change(
    id: &ResourceId,
    change: Option<&ResourceChange>,
    before: Running<'_>,
    after: Running<'_>,
) -> String {
    let state = resource::state(id, after);
    let mut what = match change {
        None if after.object(id).is_some() => "no change".into(),
        None => format!("it {state}"),
        Some(change) if change.is_routine() => {
            "only image digests, the version or descriptions change".into()
        }
        Some(change) => match change.change {
            Change::Added => format!("added, in {}", change.file),
            Change::Changed => "changed".into(),
            Change::Deleted => format!("deleted, by the tombstone in {}", change.file),
            Change::Orphaned => format!("left on the cluster, orphaned: it {state}"),
        },
    };
    if let (Some(old), Some(new)) = (before.object(id), after.object(id))
        && old.file.name != new.file.name
    {
        what += &format!("; its manifest moves to {}", new.file.name);
    }
    what
}
