use super::{Head, Journey};
use crate::analysis::drift::{Drift, Drifts, Dump, Fate, Owner};
use crate::analysis::lint::finding::Level;
use crate::common::words;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct DriftReport {
    #[serde(flatten)]
    pub head: Head,
    /// How many objects the dump holds.
    pub objects: usize,
    /// How many of them have a manifest or a known owner.
    pub compared: usize,
    pub drifts: Vec<Drift>,
}

impl DriftReport {
    /// Without what controllers are expected to fill in.
    pub fn edits(&self) -> impl Iterator<Item = &Drift> {
        self.drifts.iter().filter(|drift| !drift.expected)
    }

    /// For `--fail-on`, an edit that stays is a warning and one that is reverted a note.
    pub fn worst(&self) -> Option<Level> {
        self.edits()
            .map(|edit| {
                if edit.outcome == Fate::Kept {
                    Level::Warning
                } else {
                    Level::Note
                }
            })
            .max()
    }
}

pub fn drift(journey: &Journey, dump: &Dump, owners: &[Owner]) -> DriftReport {
    let Drifts { found, compared } = Drifts::find(journey.arrived(), dump, owners);
    let [reverted, kept] = [Fate::Reverted, Fate::Kept].map(|fate| {
        found
            .iter()
            .filter(|d| !d.expected && d.outcome == fate)
            .count()
    });
    let objects = words::count(compared, "managed object");
    let verdict = match reverted + kept {
        0 => format!("no edits in {objects}"),
        all => format!(
            "{} in {objects}: {reverted} reverted, {kept} kept",
            words::count(all, "edit")
        ),
    };
    let mut head = journey.head("drift", verdict);
    if compared == 0 {
        head.warnings.push(
            "nothing in the dump has a manifest in this payload, so nothing was compared".into(),
        );
    }
    DriftReport {
        head,
        objects: dump.size,
        compared,
        drifts: found,
    }
}
