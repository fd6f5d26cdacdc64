//! Every change to a CRD that can break stored objects or clients.

use crate::command::diff::DiffReport;
use crate::common::words;
use crate::render::text::Page;
use crate::render::text::page::{BOLD, DIM, PLAIN};

pub fn write(report: &DiffReport, page: &mut Page) {
    let mut crds = Vec::from_iter(&report.resources);
    crds.retain(|resource| !resource.comparison.crd_changes.is_empty());
    if crds.is_empty() {
        return;
    }
    // Each CRD's worst change is its first.
    crds.sort_by_key(|crd| !crd.comparison.crd_changes[0].is_breaking());
    let count = words::count(crds.len(), "CRD");
    page.heading(
        "CRD changes that can break clients",
        format_args!(": {count}"),
    );
    for crd in crds {
        page.styled_line(BOLD, format_args!("  {}", crd.id.qualified()));
        for change in &crd.comparison.crd_changes {
            let (style, effect) = if change.is_breaking() {
                (PLAIN, "breaking")
            } else {
                (DIM, "milder")
            };
            page.styled_line(
                style,
                format_args!("    {effect:8}  {}  {change}", change.version),
            );
        }
    }
}
