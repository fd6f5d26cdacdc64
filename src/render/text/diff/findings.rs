//! The findings of an update: what affects Default clusters first, and each error and warning by name.

use crate::analysis::lint::{Finding, Level};
use crate::command::diff::{DiffReport, reach};
use crate::common::words;
use crate::render::phrases;
use crate::render::text::Page;
use crate::render::text::findings::{ELSEWHERE, circumstances};
use crate::render::text::page::{BOLD, DIM};
use std::collections::BTreeMap;

/// Once errors fill so many lines of the overview, the other errors are given in brief.
const LINES_FOR_ERRORS: usize = 32;
/// Past so many messages, the overview only names the other resources of a rule.
const LINES_FOR_MESSAGES: usize = 22;
/// Past so many notes under one heading, the overview only counts them.
const FEW_NOTES: usize = 4;

/// This is a run of findings under one heading, which the first run lacks.
struct Part<'a> {
    heading: String,
    findings: Vec<&'a Finding>,
}

pub fn write(report: &DiffReport, page: &mut Page) {
    let parts = parts(report);
    if page.lists_all && !page.look.verbose {
        list_with_places(&parts, page);
    } else {
        overview(report.listed_findings(), &parts, page);
    }
    if let Some(sentence) = phrases::left_out(&report.findings) {
        page.gap();
        page.styled_line(DIM, sentence);
    }
}

fn parts(report: &DiffReport) -> [Part<'_>; 3] {
    let (mut first, mut other_sets, mut elsewhere) = (Vec::new(), Vec::new(), Vec::new());
    for finding in report.listed_findings() {
        if report.separates_default && reach::spares_default(finding) {
            other_sets.push(finding);
        } else if finding.is_elsewhere {
            elsewhere.push(finding);
        } else {
            first.push(finding);
        }
    }
    let sets = reach::other_feature_sets(other_sets.iter().copied());
    [
        (String::new(), first),
        (format!("Only in {sets}:"), other_sets),
        (ELSEWHERE.into(), elsewhere),
    ]
    .map(|(heading, findings)| Part { heading, findings })
}

fn heading(part: &Part<'_>, page: &mut Page) {
    if part.findings.is_empty() {
        return;
    }
    page.gap();
    if !part.heading.is_empty() {
        page.styled_line(BOLD, &part.heading);
    }
}

/// Shows the first errors in full, and gives the other errors and warnings a line each. If they are too many for
/// that, those with one cause share a line.
fn overview(all: &[Finding], parts: &[Part<'_>], page: &mut Page) {
    let lowest = page.lowest_level_in_full(all.len());
    let is_crowded =
        all.iter().filter(|each| each.level > Level::Note).count() > LINES_FOR_MESSAGES;
    let into_lines = if is_crowded { by_cause } else { one_by_one };
    let rules = parts.iter().flat_map(|part| graver_by_rule(&part.findings));
    let most = messages_for_each_rule(&Vec::from_iter(rules.map(|rule| into_lines(rule).len())));
    let mut room = page.most(LINES_FOR_ERRORS);
    for part in parts {
        heading(part, page);
        let rest = show_in_full(&part.findings, lowest, &mut room, page);
        for rule in graver_by_rule(rest) {
            rule_in_brief(&into_lines(rule), most, page);
        }
        let graver = rest.partition_point(|each| each.level > Level::Note);
        notes_in_brief(&rest[graver..], page);
    }
}

/// Shows findings of the `lowest` level and above in full while there are lines left in `room`. Returns the rest.
fn show_in_full<'a, 'f>(
    findings: &'a [&'f Finding],
    lowest: Level,
    room: &mut usize,
    page: &mut Page,
) -> &'a [&'f Finding] {
    for (number, finding) in findings.iter().enumerate() {
        if finding.level < lowest || *room == 0 {
            return &findings[number..];
        }
        let height = page.height();
        page.finding(finding);
        page.gap();
        *room = room.saturating_sub(page.height() - height);
    }
    &[]
}

/// Splits the errors and warnings by level and rule.
fn graver_by_rule<'a, 'f>(findings: &'a [&'f Finding]) -> impl Iterator<Item = &'a [&'f Finding]> {
    let by_rule = findings.chunk_by(|a, b| a.is_grouped_with(b));
    by_rule.filter(|of_rule| of_rule[0].level > Level::Note)
}

fn list_with_places(parts: &[Part<'_>], page: &mut Page) {
    for part in parts {
        heading(part, page);
        for finding in &part.findings {
            with_place(finding, 0, page);
        }
    }
}

/// Writes a finding's message, and under it its place, the clusters that it affects and its owner.
pub fn with_place(finding: &Finding, indent: usize, page: &mut Page) {
    page.finding_line(finding, indent, &finding.message);
    let mut facts = vec![finding.place.to_string()];
    facts.extend(circumstances(finding));
    page.styled_line(DIM, format_args!("{:indent$}  {}", "", facts.join("; ")));
}

/// These findings of one rule share a line, because they have the same cause.
type Alike<'a> = Vec<&'a Finding>;

fn one_by_one<'a>(findings: &[&'a Finding]) -> Vec<Alike<'a>> {
    findings.iter().map(|&finding| vec![finding]).collect()
}

/// Puts each finding with the earlier ones that have its cause.
fn by_cause<'a>(findings: &[&'a Finding]) -> Vec<Alike<'a>> {
    let mut groups: Vec<Alike<'a>> = Vec::new();
    let mut positions = BTreeMap::new();
    for &finding in findings {
        let position = match &finding.cause {
            Some(cause) => *positions.entry(cause).or_insert(groups.len()),
            None => groups.len(),
        };
        match groups.get_mut(position) {
            Some(group) => group.push(finding),
            None => groups.push(vec![finding]),
        }
    }
    groups
}

/// Finds how many messages each rule can have, so that all of them together stay within their lines.
fn messages_for_each_rule(sizes: &[usize]) -> usize {
    for most in (2..=LINES_FOR_MESSAGES).rev() {
        if sizes.iter().map(|&size| size.min(most)).sum::<usize>() <= LINES_FOR_MESSAGES {
            return most;
        }
    }
    1
}

fn rule_in_brief(lines: &[Alike<'_>], most: usize, page: &mut Page) {
    // One more message takes no more room than its name would.
    let shown = if lines.len() <= most + 1 {
        lines.len()
    } else {
        most
    };
    for alike in &lines[..shown] {
        message(alike[0], page);
        if alike.len() > 1 {
            page.line(format_args!("  the same for {}", names(&alike[1..], 2)));
        }
    }
    let others = lines[shown..].concat();
    if !others.is_empty() {
        page.wrapped("  also for ", names(&others, 8));
    }
}

fn names(findings: &[&Finding], most: usize) -> String {
    let names = findings.iter().map(|finding| match &finding.id {
        Some(id) => id.short(),
        None => finding.place.to_string(),
    });
    words::some_of(names, most)
}

/// Adds the namespace, since many have a `default-deny` and messages give only the name. An error gets its place too.
fn message(finding: &Finding, page: &mut Page) {
    let mut text = words::shortened(&finding.message, 200).into_owned();
    let namespace = finding.id.as_ref().map_or("", |id| &id.namespace);
    if !text.contains(namespace) {
        text += &format!(" (in {namespace})");
    }
    if let Some(hop) = &finding.hop {
        text += &format!(" [{hop}]");
    }
    page.finding_line(finding, 0, text);
    if finding.level == Level::Error {
        page.styled_line(DIM, format_args!("  {}", finding.place));
    }
}

fn notes_in_brief(notes: &[&Finding], page: &mut Page) {
    if notes.len() <= FEW_NOTES {
        for note in notes {
            message(note, page);
        }
        return;
    }
    let mut counts = BTreeMap::new();
    for note in notes {
        *counts.entry(note.rule.name).or_insert(0) += 1;
    }
    let counts = counts.iter().map(|(rule, count)| format!("{rule}×{count}"));
    page.wrapped("notes: ", words::joined(counts, ", "));
}
