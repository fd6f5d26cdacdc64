//! The report by owner, so that each team can be sent its part.

use super::{findings, resources};
use crate::command::diff::{Counts, DiffReport, OwnerPart};
use crate::render::phrases;
use crate::render::text::Page;

pub fn write(report: &DiffReport, page: &mut Page) {
    page.lists_all = true;
    for part in report.by_owner() {
        heading(&part, page);
        if let Some(commits) = part.image.and_then(phrases::commits) {
            page.line(format_args!("  {commits}"));
        }
        for finding in &part.findings {
            if page.look.verbose {
                page.finding(finding);
                page.gap();
            } else {
                findings::with_place(finding, 2, page);
            }
        }
        let mut component = "";
        for resource in &part.resources {
            // A component is the next best hint at whom to ask.
            if part.owner.is_none() {
                resources::name_in_component(resource, &mut component, page);
            } else {
                resources::name(resource, 2, page);
            }
            if page.look.verbose {
                resources::fields(resource, 6, page);
            }
        }
    }
}

fn heading(part: &OwnerPart<'_>, page: &mut Page) {
    let inferred = if part.is_inferred {
        " (inferred for some files)"
    } else {
        ""
    };
    let counts = Counts::of(part.resources.iter().copied());
    page.heading(
        part.owner.unwrap_or("Owner unknown"),
        format_args!("{inferred}: {counts}"),
    );
}
