use super::{ExplainReport, ManifestFate, Treatment};
use crate::analysis::diff::{self, Change, Filter};
use crate::command::{Head, Journey};
use crate::common::resource::ResourceId;
use crate::common::words;
use crate::input::payload::{Manifest, annotation};
use crate::model::cvo::{Running, Skipped};

pub fn explain(id: &ResourceId, journey: &Journey) -> ExplainReport {
    let leg = journey.first();
    let states = if leg.hop.has_outgoing {
        journey.states()
    } else {
        vec![journey.arrived()]
    };
    let fates = |running: &Running<'_>| {
        running
            .loaded
            .reading
            .with_id(id)
            .map(|manifest| fate(manifest, *running))
            .collect()
    };
    let fates: Vec<Vec<ManifestFate>> = states.iter().map(fates).collect();
    let change = diff::resource_changes(
        &states,
        &diff::Comparer::new(&leg.hop.from, &leg.hop.to),
        &Filter::default(),
    )
    .0
    .into_iter()
    .find(|change| change.id == *id);

    let deciding = fates
        .last()
        .and_then(|last| last.iter().min_by_key(|fate| fate.outcome));
    let state = match deciding {
        None => "has no manifest".into(),
        Some(ManifestFate {
            outcome: Treatment::Applied,
            ..
        }) => "is applied".into(),
        Some(ManifestFate {
            outcome: Treatment::Tombstone,
            ..
        }) => "has a tombstone".into(),
        Some(fate) => format!("is {}: {}", fate.outcome.name(), fate.place.label),
    };
    let effect = match change.as_ref().map(|change| change.change) {
        None => "",
        Some(Change::Added) => "; the update adds it",
        Some(Change::Changed) => "; the update changes it",
        Some(Change::Deleted) => "; the update deletes it",
        Some(Change::Orphaned) => "; the update leaves it on the cluster, orphaned",
    };
    let mut report = ExplainReport::new(Head::of(
        journey,
        "explain",
        format!("{} {state}{effect}", id.qualified()),
    ));
    report.point("id", id.to_string());
    let carried = leg.gains.iter().filter(|gain| {
        gain.triggers
            .iter()
            .any(|trigger| trigger.wanting.id == *id)
    });
    for gain in carried {
        report.point(
            "turns on",
            format!(
                "`{}`, in an update ({}, {})",
                gain.capability,
                gain.cause,
                gain.cause.verdict()
            ),
        );
    }
    ExplainReport {
        manifests: fates.into_iter().flatten().collect(),
        change,
        ..report
    }
}

fn fate(manifest: &Manifest, running: Running<'_>) -> ManifestFate {
    let loaded = running.loaded;
    let (outcome, key, reason) = match loaded
        .task_of(manifest)
        .map(|task| (task, running.skipped(task)))
    {
        None => {
            let (key, reason) = loaded
                .dropped(manifest)
                .map(|dropped| (dropped.key(), dropped.to_string()))
                .unwrap_or_default();
            (Treatment::Dropped, key, reason)
        }
        Some((_, Some(Skipped::Unmanaged))) => (
            Treatment::Skipped,
            String::new(),
            Skipped::Unmanaged.to_string(),
        ),
        Some((_, Some(skipped))) => (
            Treatment::Skipped,
            annotation::CAPABILITY.into(),
            skipped.to_string(),
        ),
        Some((task, None)) => {
            let number = format!("task {} of {}", task.index + 1, loaded.tasks.len());
            match loaded.needs(task) {
                _ if loaded.is_tombstone(task) => (
                    Treatment::Tombstone,
                    annotation::DELETE.into(),
                    format!("{number}; it deletes only during an update"),
                ),
                needs if needs.is_empty() => (
                    Treatment::Applied,
                    String::new(),
                    format!("{number}; it needs no capability"),
                ),
                needs => (
                    Treatment::Applied,
                    annotation::CAPABILITY.into(),
                    format!(
                        "{number}; the cluster has {}",
                        words::all_of(needs.iter().map(words::quoted))
                    ),
                ),
            }
        }
    };
    ManifestFate {
        payload: loaded.payload.version.to_string(),
        outcome,
        place: manifest.annotation_location(&key, reason).place(),
    }
}
