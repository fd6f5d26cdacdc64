//! The resources that an update adds, changes, deletes or leaves behind.

use crate::analysis::diff::{Change, ResourceChange, cut_long_lines};
use crate::command::diff::DiffReport;
use crate::common::words;
use crate::render::phrases;
use crate::render::text::Page;
use crate::render::text::page::{BOLD, DIM};

/// The overview names the resources only if there are no more than this.
const FEW_RESOURCES: usize = 12;

pub fn write(report: &DiffReport, page: &mut Page) {
    heading(report, page);
    if let Some(sentence) = phrases::routine(report) {
        page.wrapped("  ", sentence);
    }
    let is_narrowed = !report.filter.is_empty();
    if is_narrowed || report.summary.counts.notable() <= page.most(FEW_RESOURCES) {
        list(report, page);
    } else {
        busiest_components(report, page);
        deleted(report, page);
    }
    if is_narrowed || page.lists_all {
        for moved in &report.moves {
            let (id, from, to) = (moved.id.qualified(), &moved.from, &moved.to);
            page.line(format_args!("  moved  {id}: {from} → {to}"));
        }
    }
}

fn heading(report: &DiffReport, page: &mut Page) {
    let mut counts = report.summary.counts.to_string();
    if !report.moves.is_empty() {
        counts += &format!(", {} moved to another file", report.moves.len());
    }
    let title = if report.filter.is_empty() {
        "Resources"
    } else {
        "Resources that match the filter"
    };
    page.heading(title, format_args!(": {counts}"));
}

fn busiest_components(report: &DiffReport, page: &mut Page) {
    const MOST: usize = 5;
    let components = report.summary.components.iter();
    let busy: Vec<_> = components
        .filter(|each| each.counts.notable() > 0)
        .collect();
    let rows = busy.iter().take(MOST);
    page.table(
        2,
        rows.map(|each| [each.component.clone(), each.counts.to_string()]),
    );
    page.more(2, busy.len(), MOST);
}

fn deleted(report: &DiffReport, page: &mut Page) {
    const MOST: usize = 12;
    let deleted = report.with_change(Change::Deleted);
    let names: Vec<String> = deleted.map(|resource| resource.id.qualified()).collect();
    if !names.is_empty() {
        page.heading("Deleted", format_args!(": {}", names.len()));
        page.wrapped("  ", words::some_of(names, MOST));
    }
}

fn list(report: &DiffReport, page: &mut Page) {
    let with_fields = page.look.verbose || !report.filter.is_empty();
    let mut listed: Vec<&ResourceChange> = report.resources.iter().collect();
    listed.retain(|resource| page.look.verbose || !resource.is_routine());
    for group in listed.chunk_by(|a, b| a.component == b.component) {
        page.styled_line(BOLD, format_args!("  {}", group[0].component));
        for resource in group {
            name(resource, 4, page);
            if with_fields {
                fields(resource, 6, page);
            } else if page.lists_all {
                changed_fields(resource, 14, page);
            }
        }
    }
}

/// Writes what happens to a resource, and its name.
pub fn name(resource: &ResourceChange, indent: usize, page: &mut Page) {
    let (change, id) = (resource.change.name(), resource.id.qualified());
    page.line(format_args!("{:indent$}{change:8}  {id}", ""));
}

/// Names the fields that change, without their values.
fn changed_fields(resource: &ResourceChange, indent: usize, page: &mut Page) {
    const MOST: usize = 3;
    if resource.change == Change::Changed {
        let headings = resource.details().into_iter().map(|detail| detail.heading);
        let headings = words::some_of(headings, MOST);
        page.styled_line(DIM, format_args!("{:indent$}{headings}", ""));
    }
}

/// Writes the fields that change with their values, or the content of an added resource.
pub fn fields(resource: &ResourceChange, indent: usize, page: &mut Page) {
    const MOST_LINES: usize = 20;
    const WIDEST_LINE: usize = 600;
    for detail in resource.details() {
        page.styled_line(DIM, format_args!("{:indent$}{}", "", detail.heading));
        if page.lists_all {
            page.difference(indent + 2, cut_long_lines(&detail.lines, WIDEST_LINE));
        } else {
            page.difference(indent + 2, phrases::some_lines(&detail.lines, MOST_LINES));
        }
    }
}
