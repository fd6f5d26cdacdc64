//! Snapshots: the facts of a report, a line each. They hold no prose, path or digest, so that they change only
//! when the answer does.

use crate::analysis::diff::{Change, Comparer};
use crate::analysis::drift::Drift;
use crate::analysis::lint::Finding;
use crate::command::diff::DiffReport;
use crate::command::test::Failure;
use crate::command::webhooks::WebhooksReport;
use crate::common::words::{joined, printable};
use crate::common::yaml::versioned::VERSION;
use crate::common::{Error, Result, files, limits};
use similar::{ChangeTag, TextDiff};
use std::collections::HashSet;
use std::fmt::{Display, Write};
use std::mem::replace;
use std::path::Path;

const HEADER: &str = "cvosim snapshot";

#[derive(Default)]
pub struct Snapshot(String);

pub fn drift_line(drift: &Drift) -> String {
    let trigger = drift
        .trigger
        .map(|trigger| format!(" {}", trigger.name()))
        .unwrap_or_default();
    format!(
        "{}{trigger} {} {}",
        drift.outcome.name(),
        drift.id,
        drift.edit.path
    )
}

impl Snapshot {
    /// A whole file, from the part of each cluster.
    pub fn of(parts: Vec<Self>) -> Self {
        let mut text = format!("{HEADER} {VERSION}\n");
        text.reserve_exact(parts.iter().map(|part| part.0.len()).sum());
        text.extend(parts.into_iter().map(|part| part.0));
        Self(text)
    }

    /// Without trailing blanks, which editors strip.
    fn line(&mut self, indent: usize, text: impl Display) {
        let start = self.0.len();
        write!(self.0, "{:indent$}{text}", "").ok();
        if !self.0[start..]
            .bytes()
            .all(|byte| matches!(byte, b' '..=b'~'))
        {
            let line = self.0.split_off(start);
            self.0 += &printable(&line);
        }
        self.0.truncate(start + self.0[start..].trim_end().len());
        self.0.push('\n');
    }

    pub fn cluster(&mut self, label: &str) {
        self.line(0, "");
        self.line(0, format_args!("cluster {label}"));
    }

    pub fn findings(&mut self, findings: &[Finding]) {
        let mut lines = Vec::new();
        let mut objects_listed = HashSet::new();
        for finding in findings {
            // This format has one line for all the broken webhooks of an object.
            if finding.was_one_per_object
                && !objects_listed.insert((finding.rule.name, &finding.id, &finding.hop))
            {
                continue;
            }
            let about = if finding.was_one_per_object {
                ""
            } else {
                &finding.about
            };
            let id = finding.id.as_ref().map_or("-".into(), ToString::to_string);
            lines.push(format!("{} {} {id} {about}", finding.level, finding.rule));
        }
        lines.sort();
        lines.iter().for_each(|line| self.line(0, line));
    }

    pub fn update(&mut self, report: &DiffReport, comparer: &Comparer) {
        self.line(
            0,
            format_args!(
                "before {}",
                joined(&report.capabilities.before.enabled, " ")
            ),
        );
        self.line(
            0,
            format_args!("after {}", joined(&report.capabilities.after.enabled, " ")),
        );
        for gain in &report.capabilities.gained {
            self.line(0, format_args!("gained {} {}", gain.capability, gain.cause));
        }
        for one in &report.exposures {
            let lists = [
                joined(&one.requires, ","),
                joined(&one.profiles, ","),
                joined(&one.feature_sets, ","),
            ];
            self.line(
                0,
                format_args!(
                    "exposure {} {} [{}]",
                    one.capability,
                    one.cause,
                    lists.join("] [")
                ),
            );
        }
        self.findings(&report.findings.shown);
        let mut resources: Vec<_> = report
            .resources
            .iter()
            .filter(|resource| !resource.is_routine())
            .collect();
        resources.sort_by_key(|resource| &resource.id);
        for resource in resources {
            self.line(
                0,
                format_args!("{} {}", resource.change.name(), resource.id),
            );
            // What steers a new manifest shows nowhere else.
            if matches!(resource.change, Change::Added | Change::Deleted) {
                let annotations = resource
                    .manifest
                    .steering
                    .entries()
                    .iter()
                    .filter(|entry| !entry.key.ends_with("last-applied-configuration"));
                annotations.for_each(|entry| {
                    self.line(
                        2,
                        format_args!("{}: {}", entry.key, comparer.masked(&entry.value)),
                    )
                });
            }
            for field in &resource.comparison.fields {
                self.line(
                    2,
                    format_args!(
                        "{}{}",
                        field.path,
                        if field.undelivered {
                            " undelivered"
                        } else {
                            ""
                        }
                    ),
                );
                field.lines().iter().for_each(|line| self.line(4, line));
            }
        }
        for (how, members) in report.order.groups() {
            members.iter().for_each(|member| {
                self.line(0, format_args!("order {how} {}", member.replace('→', "->")))
            });
        }
    }

    pub fn drifts<'a>(&mut self, edits: impl Iterator<Item = &'a Drift>) {
        edits.for_each(|edit| self.line(0, drift_line(edit)));
    }

    pub fn webhooks(&mut self, report: &WebhooksReport) {
        report.phases.iter().for_each(|change| {
            self.line(
                0,
                format_args!("phase {:?} {}", change.phase, change.reason),
            )
        });
        for wiring in &report.webhooks {
            let [port, target] = [wiring.port, wiring.target_port]
                .map(|port| port.map_or("-".into(), |port| port.to_string()));
            self.line(
                0,
                format_args!(
                    "webhook {} {port} {target} reachable={}",
                    wiring.name, wiring.reachable
                ),
            );
        }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::write_atomically(path, self.0.as_bytes())
    }

    /// How the stored snapshot differs from this one, if it does.
    pub fn compare(&self, path: &Path) -> Result<Option<Failure>> {
        if !path.exists() {
            return Ok(Some(
                format!(
                    "the snapshot {} is missing; `cvosim test --update` writes it",
                    path.display()
                )
                .into(),
            ));
        }
        let stored = files::read(path, limits::DUMP_FILE)?;
        if stored == self.0.as_bytes() {
            return Ok(None);
        }
        let stored = files::decode(&stored, path.display())?;
        let [old, new] = [&stored, &self.0].map(|text| {
            text.trim_end()
                .lines()
                .map(str::trim_end)
                .collect::<Vec<_>>()
        });
        if let Some(version) = old
            .first()
            .and_then(|first| first.strip_prefix(HEADER))
            .filter(|version| version.trim() != VERSION.to_string())
        {
            let cause =
                format!("this is snapshot format{version}, and this cvosim reads format {VERSION}");
            return Err(Error::at(format!("{}:1", path.display()), cause));
        }
        let difference = difference(&old, &new);
        let message = format!(
            "the report differs from {} (- stored, + now); if that is right, run `cvosim test --update`",
            path.display()
        );
        Ok((!difference.is_empty()).then_some(Failure {
            message,
            difference,
        }))
    }
}

/// What differs alike for several clusters of a matrix is shown for the first.
fn difference(old: &[&str], new: &[&str]) -> Vec<String> {
    let diff = TextDiff::from_slices(old, new);
    let (mut lines, mut seen, mut repeats, mut last_cluster) =
        (Vec::new(), HashSet::new(), false, None);
    for hunk in diff.grouped_ops(0) {
        let changes = hunk
            .iter()
            .flat_map(|operation| diff.iter_changes(operation));
        let changes: Vec<_> = changes
            .filter(|change| change.tag() != ChangeTag::Equal)
            .collect();
        let above = &new[..hunk[0].new_range().start];
        let cluster = above.iter().rfind(|line| line.starts_with("cluster "));
        // An indented line means little without the resource and the field that it belongs to.
        let mut depth = changes.first().map_or(0, |first| indent(first.value()));
        let mut shown = Vec::new();
        while let Some(owner) = above
            .iter()
            .rev()
            .take_while(|_| depth > 0)
            .find(|line| indent(line) < depth)
        {
            depth = indent(owner);
            shown.insert(0, format!("  {owner}"));
        }
        shown.extend(
            changes
                .iter()
                .map(|change| format!("{} {}", change.tag(), change.value())),
        );
        if !seen.insert(shown.clone()) {
            repeats = true;
            continue;
        }
        lines.extend(
            cluster
                .filter(|_| replace(&mut last_cluster, cluster) != cluster)
                .map(|line| format!("  {line}")),
        );
        lines.extend(shown);
    }
    lines.extend(repeats.then(|| "  ... and the same for other clusters".into()));
    lines
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
