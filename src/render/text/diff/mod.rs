//! The text of `diff`.

mod capabilities;
mod findings;
mod gates;
mod owners;
mod resources;

pub(super) use resources::fields;

use super::Page;
use super::page::DIM;
use crate::analysis::diff::ImageChange;
use crate::command::diff::{Attention, AttentionGroup, DiffReport, Layout, Section};
use crate::common::words;
use crate::render::phrases;

/// Writes all that follows the verdict.
pub fn write(report: &DiffReport, page: &mut Page) {
    if let Some(notice) = phrases::filter_notice(report) {
        page.wrapped("", notice);
    }
    match &report.layout {
        Layout::Overview => overview(report, page),
        Layout::Sections(sections) => {
            page.lists_all = true;
            for &chosen in sections {
                let height = page.height();
                section(chosen, report, page);
                if page.height() == height {
                    page.heading("Nothing", format_args!(" under `{}`.", chosen.name()));
                }
            }
        }
        Layout::ByOwner => owners::write(report, page),
    }
}

fn overview(report: &DiffReport, page: &mut Page) {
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
    for each in Section::ALL {
        section(each, report, page);
    }
    page.cluster(&report.head);
    if !page.look.verbose {
        page.gap();
        page.styled_line(
            DIM,
            "For more, add --show findings (or gates, rbac, resources, images), --by-owner or -v. \
             `cvosim explain` says why.",
        );
    }
}

fn section(section: Section, report: &DiffReport, page: &mut Page) {
    match section {
        Section::Findings => findings::write(report, page),
        Section::Capabilities => capabilities::write(report, page),
        Section::Gates => gates::write(report, page),
        Section::Preparation => preparation(report, page),
        Section::Crds | Section::Rbac => {}
        Section::Resources => resources::write(report, page),
        Section::Images => images(report, page),
        Section::Order => order(report, page),
    }
    for topic in &report.summary.attention {
        if Section::of_topic(topic.topic) == section {
            attention(topic, page);
        }
    }
}

fn preparation(report: &DiffReport, page: &mut Page) {
    let sentences = phrases::preparation(report);
    if !sentences.is_empty() {
        page.heading("Before updating", "");
    }
    for sentence in sentences {
        page.wrapped("  ", sentence);
    }
}

fn attention(topic: &Attention, page: &mut Page) {
    let most = page.most(3);
    page.heading(
        topic.topic.title(),
        format_args!(": {}", topic.groups.len()),
    );
    for group in topic.groups.iter().take(most) {
        attention_group(group, page);
    }
    page.more(2, topic.groups.len(), most);
}

fn attention_group(group: &AttentionGroup, page: &mut Page) {
    let line = format!("{}: {}", phrases::attention_subject(group), group.detail);
    if !page.lists_all {
        return page.line(format_args!("  {}", words::shortened(&line, 140)));
    }
    page.hanging(2, line);
    if group.ids.len() > 1 {
        let ids = group.ids.iter().map(|id| id.qualified());
        page.wrapped("      ", format_args!("({})", words::joined(ids, ", ")));
    }
}

fn images(report: &DiffReport, page: &mut Page) {
    const FEW: usize = 3;
    let groups = phrases::images(report);
    if groups.is_empty() {
        return;
    }
    let counts = groups.iter();
    let counts = counts.map(|(how, tags)| format!("{} {how}", tags.len()));
    page.heading("Images", format_args!(": {}", words::joined(counts, ", ")));
    let most = page.most(4);
    let rows = groups.into_iter();
    page.table(
        2,
        rows.map(|(how, tags)| [how.into(), words::some_of(tags, most)]),
    );
    if report.images.len() <= page.most(FEW) {
        page.table(2, report.images.iter().filter_map(commits_row));
    }
}

fn commits_row(image: &ImageChange) -> Option<[String; 2]> {
    Some([image.tag.clone(), phrases::commits(image)?])
}

fn order(report: &DiffReport, page: &mut Page) {
    page.heading("Order", format_args!(": {}", phrases::order(report)));
    let most = page.most(6);
    let groups = report.order.groups().into_iter();
    page.table(
        2,
        groups.map(|(how, members)| [how.into(), words::some_of(members, most)]),
    );
}
