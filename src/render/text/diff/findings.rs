//! The findings of an update: what affects Default clusters first, and each error and warning by name.

use crate::analysis::lint::{Finding, Level};
use crate::command::diff::{DiffReport, reach};
use crate::common::words;
use crate::render::phrases;
use crate::render::text::Page;
use crate::render::text::findings::{ELSEWHERE, circumstances};
use crate::render::text::page::DIM;

/// Once errors fill so many lines of the overview, the other errors get one line each.
const LINES_FOR_ERRORS: usize = 30;
/// Past so many messages, the overview only names the other resources of a rule.
const LINES_FOR_MESSAGES: usize = 24;
/// Past so many notes under one heading, the overview only counts them.
const FEW_NOTES: usize = 4;

/// This is a run of findings under one heading, which the first run lacks.
struct Part<'a> {
    heading: String,
    findings: Vec<&'a Finding>,
}

pub fn write(report: &DiffReport, page: &mut Page) {
    let mut parts = parts(report);
    if page.lists_all && !page.look.verbose {
        list_with_places(&parts, page);
    } else {
        let lowest = page.lowest_level_in_full(report.listed_findings().len());
        show_in_full(&mut parts, lowest, page);
        list_in_brief(&parts, page);
    }
    if let Some(sentence) = phrases::left_out(&report.findings) {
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
    if !part.heading.is_empty() && !part.findings.is_empty() {
        page.styled_line(DIM, &part.heading);
    }
}

/// Shows findings of the `lowest` level and above in full while there is room, and takes them out of `parts`.
fn show_in_full(parts: &mut [Part<'_>], lowest: Level, page: &mut Page) {
    let last_line = page.height().saturating_add(page.most(LINES_FOR_ERRORS));
    for part in parts {
        let mut rest = Vec::new();
        for &finding in &part.findings {
            let has_room = page.lists_all || (rest.is_empty() && page.height() < last_line);
            if finding.level >= lowest && has_room {
                page.finding(finding);
            } else {
                rest.push(finding);
            }
        }
        part.findings = rest;
    }
    page.gap();
}

fn list_with_places(parts: &[Part<'_>], page: &mut Page) {
    for part in parts.iter().filter(|part| !part.findings.is_empty()) {
        page.gap();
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

fn by_rule<'a, 'f>(findings: &'a [&'f Finding]) -> impl Iterator<Item = &'a [&'f Finding]> {
    findings.chunk_by(|a, b| a.level == b.level && a.rule.name == b.rule.name)
}

fn list_in_brief(parts: &[Part<'_>], page: &mut Page) {
    let most = messages_for_each_rule(parts);
    for part in parts {
        heading(part, page);
        let graver = part
            .findings
            .partition_point(|each| each.level > Level::Note);
        let (graver, notes) = part.findings.split_at(graver);
        for group in by_rule(graver) {
            rule_in_brief(group, most, page);
        }
        notes_in_brief(notes, page);
    }
}

/// Finds how many messages each rule can have, so that all of them together stay within their lines.
fn messages_for_each_rule(parts: &[Part<'_>]) -> usize {
    let groups = parts.iter().flat_map(|part| by_rule(&part.findings));
    let graver = groups.filter(|group| group[0].level > Level::Note);
    let sizes: Vec<usize> = graver.map(<[_]>::len).collect();
    for most in (2..=LINES_FOR_MESSAGES).rev() {
        if sizes.iter().map(|&size| size.min(most)).sum::<usize>() <= LINES_FOR_MESSAGES {
            return most;
        }
    }
    1
}

fn rule_in_brief(group: &[&Finding], most: usize, page: &mut Page) {
    const MOST_NAMES: usize = 8;
    // One more message takes no more room than its name would.
    let shown = if group.len() <= most + 1 {
        group.len()
    } else {
        most
    };
    let (first, others) = group.split_at(shown);
    for finding in first {
        page.finding_line(finding, 0, words::shortened(&finding.message, 200));
    }
    if !others.is_empty() {
        let names = others.iter().map(|finding| match &finding.id {
            Some(id) => id.short(),
            None => finding.place.to_string(),
        });
        page.wrapped("  also in ", words::some_of(names, MOST_NAMES));
    }
}

fn notes_in_brief(notes: &[&Finding], page: &mut Page) {
    if notes.len() <= FEW_NOTES {
        for note in notes {
            page.finding_line(note, 0, words::shortened(&note.message, 200));
        }
        return;
    }
    let mut counts = std::collections::BTreeMap::new();
    for note in notes {
        *counts.entry(note.rule.name).or_insert(0) += 1;
    }
    let counts = counts.iter().map(|(rule, count)| format!("{count} {rule}"));
    page.wrapped("notes: ", words::joined(counts, ", "));
}
