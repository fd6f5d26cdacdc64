//! Why a resource is applied or left out, and what an update does to it.

use super::report::{ManifestFate, Treatment};
use super::{ExplainReport, history};
use crate::analysis::diff::{self, Change, Comparer, Filter, ResourceChange};
use crate::command::Head;
use crate::common::resource::ResourceId;
use crate::common::words;
use crate::input::payload::{Manifest, annotation};
use crate::model::cvo::{Journey, Loaded, Running, Skipped, Task};

/// A decision is what the operator does with a manifest, and why.
struct Decision {
    outcome: Treatment,
    /// The annotation that decides. It is empty if none does.
    key: String,
    reason: String,
}

/// Explains a resource on one payload, in one update, or along several.
pub fn explain(id: &ResourceId, journey: &Journey) -> ExplainReport {
    let states = states(journey);
    let change = change(id, &states);
    let effect = match change.as_ref().map(|change| change.change) {
        None => "",
        Some(Change::Added) => "; the update adds it",
        Some(Change::Changed) => "; the update changes it",
        Some(Change::Deleted) => "; the update deletes it",
        Some(Change::Orphaned) => "; the update leaves it on the cluster, orphaned",
    };
    let verdict = format!(
        "{} {}{effect}",
        id.qualified(),
        state(id, journey.arrived())
    );
    let mut report = ExplainReport::new(Head::of(journey, "explain", verdict));
    report.point("id", id.to_string());
    for gain in journey.legs.iter().flat_map(|leg| &leg.gains) {
        if gain
            .triggers
            .iter()
            .any(|trigger| trigger.wanting.id == *id)
        {
            let cause = gain.cause;
            report.point(
                "turns on",
                format!(
                    "`{}`, in an update ({cause}, {})",
                    gain.capability,
                    cause.verdict()
                ),
            );
        }
    }
    if journey.legs.len() > 1 {
        report.manifests = fates(id, journey.arrived());
        report.history = history::of_resource(id, journey);
    } else {
        report.manifests = states.iter().flat_map(|&state| fates(id, state)).collect();
        report.change = change;
    }
    report
}

/// Gives the cluster on each payload that was named.
pub fn states(journey: &Journey) -> Vec<Running<'_>> {
    if journey.first().hop.has_outgoing {
        journey.states()
    } else {
        vec![journey.arrived()]
    }
}

/// Finds the net change of a resource from the first of some states to the last.
pub fn change(id: &ResourceId, states: &[Running<'_>]) -> Option<ResourceChange> {
    let comparer = Comparer::new(
        &states.first()?.loaded.payload,
        &states.last()?.loaded.payload,
    );
    let same_kind = Filter {
        kind: vec![id.kind.to_string()],
        ..Filter::default()
    };
    let (changes, _) = diff::resource_changes(states, &comparer, &same_kind);
    changes.into_iter().find(|change| change.id == *id)
}

/// Says how a resource stands on a cluster, as in `is applied`.
pub fn state(id: &ResourceId, running: Running<'_>) -> String {
    let decisions = running
        .loaded
        .reading
        .with_id(id)
        .map(|manifest| decide(manifest, running));
    let Some(decision) = decisions.min_by_key(|decision| decision.outcome) else {
        return "has no manifest".into();
    };
    match decision.outcome {
        Treatment::Applied => "is applied".into(),
        Treatment::Tombstone => "has a tombstone".into(),
        Treatment::Skipped | Treatment::Dropped => {
            format!("is {}: {}", decision.outcome.name(), decision.reason)
        }
    }
}

fn fates(id: &ResourceId, running: Running<'_>) -> Vec<ManifestFate> {
    let mut fates = Vec::new();
    for manifest in running.loaded.reading.with_id(id) {
        let decision = decide(manifest, running);
        fates.push(ManifestFate {
            payload: running.loaded.payload.version.to_string(),
            outcome: decision.outcome,
            place: manifest
                .annotation_location(&decision.key, decision.reason)
                .place(),
        });
    }
    fates
}

fn decide(manifest: &Manifest, running: Running<'_>) -> Decision {
    let loaded = running.loaded;
    let Some(task) = loaded.task_of(manifest) else {
        let dropped = loaded.dropped(manifest);
        return Decision {
            outcome: Treatment::Dropped,
            key: dropped.as_ref().map(|why| why.key()).unwrap_or_default(),
            reason: dropped.map(|why| why.to_string()).unwrap_or_default(),
        };
    };
    let Some(skipped) = running.skipped(task) else {
        return decide_for_running_task(task, loaded);
    };
    let key = if skipped == Skipped::Unmanaged {
        ""
    } else {
        annotation::CAPABILITY
    };
    Decision {
        outcome: Treatment::Skipped,
        key: key.into(),
        reason: skipped.to_string(),
    }
}

fn decide_for_running_task(task: &Task, loaded: &Loaded) -> Decision {
    let number = format!("task {} of {}", task.index + 1, loaded.tasks.len());
    let needs = loaded.needs(task);
    if loaded.is_tombstone(task) {
        Decision {
            outcome: Treatment::Tombstone,
            key: annotation::DELETE.into(),
            reason: format!("{number}; it deletes only during an update"),
        }
    } else if needs.is_empty() {
        Decision {
            outcome: Treatment::Applied,
            key: String::new(),
            reason: format!("{number}; it needs no capability"),
        }
    } else {
        Decision {
            outcome: Treatment::Applied,
            key: annotation::CAPABILITY.into(),
            reason: format!(
                "{number}; the cluster has {}",
                words::all_of(needs.iter().map(words::quoted))
            ),
        }
    }
}
