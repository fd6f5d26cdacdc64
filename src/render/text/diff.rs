use super::Page;
use super::page::{BOLD, DIM};
use crate::analysis::diff::{Change, ResourceChange};
use crate::command::diff::DiffReport;
use crate::common::words;
use crate::render::phrases;

pub fn write(report: &DiffReport, page: &mut Page) {
    if report.has_several_hops() {
        page.heading("Hops", "");
        let rows = report.hops.iter().map(|hop| {
            [
                format!("{} → {}", hop.from, hop.to),
                format!("{}; resources: {}", hop.verdict, hop.counts),
            ]
        });
        page.table(2, rows);
    }
    page.findings(&report.findings.shown, 0);
    phrases::left_out(&report.findings)
        .into_iter()
        .for_each(|line| page.styled_line(DIM, line));
    capabilities(report, page);
    let preparation = phrases::preparation(report);
    if !preparation.is_empty() {
        page.heading("Before updating", "");
        preparation.iter().for_each(|line| page.wrapped("  ", line));
    }
    attention(report, page);
    resources(report, page);
    let images = phrases::images(report);
    if !images.is_empty() {
        page.heading(
            "Images",
            format_args!(
                ": {}",
                words::joined(
                    images
                        .iter()
                        .map(|(how, tags)| format!("{} {how}", tags.len())),
                    ", "
                )
            ),
        );
        let most = page.most(4);
        page.table(
            2,
            images
                .into_iter()
                .map(|(how, tags)| [how.into(), words::some_of(tags, most)]),
        );
    }
    page.heading("Order", format_args!(": {}", phrases::order(report)));
    let most = page.most(6);
    page.table(
        2,
        report
            .order
            .groups()
            .into_iter()
            .map(|(how, members)| [how.into(), words::some_of(members, most)]),
    );
    page.cluster(&report.head);
    if !page.look.verbose {
        page.gap();
        page.styled_line(
            DIM,
            "-v lists everything. `cvosim explain` takes a capability, a resource or a rule.",
        );
    }
}

fn capabilities(report: &DiffReport, page: &mut Page) {
    let (before, after) = (&report.capabilities.before, &report.capabilities.after);
    if report.described || page.look.verbose {
        page.heading("Capabilities", "");
        let list = |state: &crate::model::cvo::CapabilityState| {
            let named = state.enabled.iter().map(|name| {
                if state.implicit.contains(name) {
                    format!("{name} (implicit)")
                } else {
                    name.to_string()
                }
            });
            if state.enabled.is_empty() {
                "none".into()
            } else {
                words::joined(named, ", ")
            }
        };
        page.table(
            2,
            [
                ["before".into(), list(before)],
                [
                    "after".into(),
                    if after == before {
                        "the same".into()
                    } else {
                        list(after)
                    },
                ],
            ],
        );
    } else {
        page.heading(
            "Capabilities",
            format_args!(
                ": {} → {} on the default cluster, which has all",
                before.enabled.len(),
                after.enabled.len()
            ),
        );
    }
    page.table(
        2,
        phrases::turned_on(report)
            .iter()
            .map(|one| [format!("+ {}", one.capability), one.cause(), one.details()]),
    );
    let is_gained = |name: &str| {
        report
            .capabilities
            .gained
            .iter()
            .any(|gain| *gain.capability == *name)
    };
    let others = report
        .exposures
        .iter()
        .map(|exposure| &exposure.capability)
        .filter(|name| report.described && !is_gained(name));
    let others: std::collections::BTreeSet<_> = others.collect();
    if !others.is_empty() {
        page.wrapped(
            "  ",
            format_args!(
                "Other clusters can gain {} (`cvosim exposure`).",
                words::all_of(others)
            ),
        );
    }
}

fn attention(report: &DiffReport, page: &mut Page) {
    let most = page.most(3);
    for group in &report.summary.attention {
        page.heading(group.topic.title(), format_args!(": {}", group.items.len()));
        for item in group.items.iter().take(most) {
            let line = format!("  {}: {}", item.id.qualified(), item.detail);
            page.line(words::shortened(&line, page.most(140)));
        }
        page.more(2, group.items.len(), most);
    }
    let deleted: Vec<String> = report
        .with_change(Change::Deleted)
        .map(|resource| resource.id.qualified())
        .collect();
    if !deleted.is_empty() {
        page.heading("Deleted", format_args!(": {}", deleted.len()));
        page.wrapped("  ", deleted.join(", "));
    }
}

fn resources(report: &DiffReport, page: &mut Page) {
    const FEW: usize = 12;
    let summary = &report.summary;
    let moves = Some(report.moves.len())
        .filter(|&number| number > 0)
        .map(|number| format!(", {number} moved to another file"));
    let filtered = if report.filter.is_empty() {
        ""
    } else {
        " that match the filter"
    };
    page.heading(
        format_args!("Resources{filtered}"),
        format_args!(": {}{}", summary.counts, moves.unwrap_or_default()),
    );
    phrases::routine(report)
        .into_iter()
        .for_each(|line| page.wrapped("  ", line));
    let lists_fields = page.look.verbose || !report.filter.is_empty();
    if !lists_fields && summary.counts.notable() > FEW {
        let busy: Vec<_> = summary
            .components
            .iter()
            .filter(|component| component.counts.notable() > 0)
            .collect();
        page.table(
            2,
            busy.iter()
                .take(8)
                .map(|component| [component.component.clone(), component.counts.to_string()]),
        );
        return page.more(2, busy.len(), 8);
    }
    let listed: Vec<&ResourceChange> = report
        .resources
        .iter()
        .filter(|resource| page.look.verbose || !resource.is_routine())
        .collect();
    for group in listed.chunk_by(|a, b| a.component == b.component) {
        page.styled_line(BOLD, format_args!("  {}", group[0].component));
        for resource in group {
            page.line(format_args!(
                "    {:8}  {}",
                resource.change.name(),
                resource.id.qualified()
            ));
            if lists_fields {
                fields(resource, 6, page);
            }
        }
    }
    for moved in report.moves.iter().filter(|_| lists_fields) {
        page.line(format_args!(
            "  moved  {}: {} → {}",
            moved.id.qualified(),
            moved.from,
            moved.to
        ));
    }
}

pub(super) fn fields(resource: &ResourceChange, indent: usize, page: &mut Page) {
    for field in &resource.comparison.fields {
        page.styled_line(DIM, format_args!("{:indent$}{}", "", phrases::field(field)));
        match page.look.verbose {
            true => page.difference(indent + 2, field.lines()),
            false => page.difference(indent + 2, phrases::some_lines(field.lines(), 12)),
        }
    }
}
