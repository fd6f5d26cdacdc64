use super::Page;
use super::page::{DIM, style_of};
use crate::analysis::drift::{Drift, Fate};
use crate::analysis::lint::finding::Level;
use crate::command::drift::DriftReport;
use crate::common::words;
use crate::render::phrases;

pub fn write(report: &DriftReport, page: &mut Page) {
    let shown: Vec<&Drift> = report
        .drifts
        .iter()
        .filter(|drift| page.look.verbose || !drift.expected)
        .collect();
    for edits in shown.chunk_by(|a, b| a.id == b.id) {
        page.heading(
            edits[0].id.qualified(),
            edits[0]
                .file
                .as_ref()
                .map(|file| format!("  {file}"))
                .unwrap_or_default(),
        );
        for drift in edits {
            let level = if drift.outcome == Fate::Kept {
                Level::Warning
            } else {
                Level::Note
            };
            page.put(
                style_of(Some(level)),
                format_args!("  {:8}", drift.outcome.name()),
            );
            if drift.edit.path.0.is_empty() {
                page.line("  the whole object");
            } else {
                page.line(format_args!("  {}", phrases::field(&drift.edit)));
                page.difference(12, phrases::some_lines(drift.edit.lines(), page.most(8)));
            }
            page.wrapped(" ".repeat(12), format_args!("why: {}", drift.why));
            if let Some(when) = &drift.when {
                page.wrapped(" ".repeat(12), format_args!("by {}, {when}", drift.by));
            }
        }
    }
    page.gap();
    if !shown.is_empty() {
        page.styled_line(DIM, "- is what the operator wants, and + what is live.");
    }
    if shown.len() < report.drifts.len() {
        page.styled_line(
            DIM,
            format_args!(
                "Folded: {} that controllers fill in; -v lists them.",
                words::count(report.drifts.len() - shown.len(), "field")
            ),
        );
    }
    page.cluster(&report.head);
}
