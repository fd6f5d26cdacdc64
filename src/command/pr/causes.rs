//! Shapes findings for the author of a change: one for each cause, placed in the author's files.

use crate::analysis::lint::fix::Remedy;
use crate::analysis::lint::{Finding, Level};
use crate::common::words;
use crate::input::source::{self, NamedBytes};
use std::collections::{BTreeMap, BTreeSet};

/// Findings with equal keys become one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Cause {
    rule: &'static str,
    level: Level,
    words: String,
}

/// `own` are the files that the repository ships.
pub fn for_author(findings: Vec<Finding>, own: &[NamedBytes]) -> Vec<Finding> {
    let is_component_gone = !own.iter().any(|file| source::is_manifest_name(&file.name));
    let own: BTreeSet<&str> = own.iter().map(|file| file.path.as_str()).collect();
    let mut shaped = Vec::new();
    let mut by_cause: BTreeMap<Cause, Vec<Finding>> = BTreeMap::new();
    for mut finding in findings {
        lead_with_own_place(&mut finding, &own);
        if is_component_gone && finding.remedies.iter().any(Remedy::only_adds_tombstones) {
            finding.cause = Some("leave with their component, and have no tombstone".into());
        }
        match finding.cause.clone() {
            Some(words) => {
                let cause = Cause {
                    rule: finding.rule.name,
                    level: finding.level,
                    words,
                };
                by_cause.entry(cause).or_default().push(finding);
            }
            None => shaped.push(finding),
        }
    }
    for (cause, findings) in by_cause {
        shaped.extend(joined(&cause, findings));
    }
    Finding::sort(&mut shaped);
    shaped
}

/// A fault may show in another repository's file, and still be caused in one of the author's.
fn lead_with_own_place(finding: &mut Finding, own: &BTreeSet<&str>) {
    if own.contains(finding.place.path.as_str()) {
        return;
    }
    if let Some(related) = finding
        .related
        .iter_mut()
        .find(|place| own.contains(place.path.as_str()))
    {
        std::mem::swap(&mut finding.place, related);
    }
}

/// The first finding gives the places, and each resource becomes an item.
fn joined(cause: &Cause, mut findings: Vec<Finding>) -> Vec<Finding> {
    let ids: BTreeSet<_> = findings
        .iter()
        .filter_map(|finding| finding.id.clone())
        .collect();
    if ids.len() < 2 {
        return findings;
    }
    let mut first = findings.remove(0);
    let mut affects = vec![first.affects.clone()];
    for other in findings {
        first.remedies.extend(other.remedies);
        first.configurations.extend(other.configurations);
        if !affects.contains(&other.affects) {
            affects.push(other.affects);
        }
    }
    first.configurations.sort();
    first.configurations.dedup();
    let names = words::some_of(ids.iter().map(|id| id.short()), 20);
    first.notes.insert(0, format!("they are {names}"));
    let mut all = Finding {
        about: format!("{} ({})", cause.words, cause.level),
        message: format!("{} {}", words::count(ids.len(), "resource"), cause.words),
        id: None,
        items: ids.iter().map(ToString::to_string).collect(),
        affects: affects.join("; "),
        ..first
    };
    all.fingerprint = all.identity().fingerprint();
    vec![all]
}
