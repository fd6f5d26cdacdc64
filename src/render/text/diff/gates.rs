//! The feature gates that an update changes.

use crate::analysis::feature_gates::GateEdit;
use crate::command::diff::DiffReport;
use crate::common::words;
use crate::render::phrases::{self, GateGroup};
use crate::render::text::Page;

/// Names the gates of the first feature set in scope, and only counts those of the others unless all is listed.
pub fn write(report: &DiffReport, page: &mut Page) {
    let groups = phrases::gates(report);
    let mut counted = Vec::new();
    for of_set in groups.chunk_by(|a, b| a.feature_set == b.feature_set) {
        let feature_set = of_set[0].feature_set;
        if page.lists_all || report.scope.feature_sets.first() == Some(feature_set) {
            feature_set_in_full(of_set, page);
        } else {
            counted.push(format!("{feature_set}: {}", counts(of_set)));
        }
    }
    if counted.is_empty() {
        return;
    }
    if report.scope.feature_sets.first() != groups.first().map(|group| group.feature_set) {
        page.heading("Feature gates", "");
    }
    page.wrapped("  ", format_args!("In {}.", counted.join(". In ")));
}

fn counts(groups: &[GateGroup<'_>]) -> String {
    let counts = groups.iter();
    let counts = counts.map(|group| format!("{} {}", group.gates.len(), group.change.name()));
    words::joined(counts, ", ")
}

fn feature_set_in_full(groups: &[GateGroup<'_>], page: &mut Page) {
    page.heading(
        format_args!("Feature gates in {}", groups[0].feature_set),
        format_args!(": {}", counts(groups)),
    );
    let mut rows = Vec::new();
    for group in groups {
        // A gate is mostly removed long after it was turned on, which changes nothing.
        let most = page.most(if group.change == GateEdit::Removed {
            3
        } else {
            30
        });
        rows.push([
            group.change.name().into(),
            words::some_of(&group.gates, most),
        ]);
    }
    page.table(2, rows);
    if !page.lists_all {
        return;
    }
    for gate in groups.iter().flat_map(|group| &group.gates) {
        for (verb, ids) in [("brings", &gate.brings), ("drops", &gate.drops)] {
            if !ids.is_empty() {
                let ids = words::joined(ids.iter().map(|id| id.qualified()), ", ");
                page.hanging(2, format_args!("{} {verb} {ids}", gate.name));
            }
        }
    }
}
