//! Snapshots: the facts of a report, a line each. They hold no wording, line number or image digest,
//! so that they change only when the answer does.

mod cluster_sets;
mod difference;
mod facts;
mod format_1;
mod format_2;
mod reach;
mod resource;

use super::case::Case;
use super::outcome::Update;
use crate::analysis::diff::{Change, Comparer, ResourceChange};
use crate::analysis::drift::Drift;
use crate::analysis::lint::RuleSet;
use crate::command::test::Failure;
use crate::command::webhooks::WebhooksReport;
use crate::common::words::printable;
use crate::common::{Error, Result, files, limits};
use format_1::Format1;
use format_2::Format2;
use std::path::Path;
use std::sync::Arc;

/// The first line is this, and the number of the format.
const HEADER: &str = "cvosim snapshot";

/// A snapshot is the text of a `.snap` file.
pub struct Snapshot {
    format: u32,
    text: String,
}

/// Two resource changes with equal keys are the same. It holds addresses.
#[derive(PartialEq, Eq, Hash)]
struct ChangeKey {
    manifest: usize,
    /// A resource that is deleted or orphaned has no comparison.
    comparison: Option<usize>,
    change: &'static str,
}

impl ChangeKey {
    fn of(resource: &ResourceChange) -> Self {
        let is_compared = matches!(resource.change, Change::Added | Change::Changed);
        Self {
            manifest: resource.manifest.address(),
            comparison: is_compared.then(|| Arc::as_ptr(&resource.comparison).addr()),
            change: resource.change.name(),
        }
    }
}

/// A recorder makes a scenario's snapshot from what its clusters come to, taken in order.
pub enum Recorder<'a> {
    /// The scenario has no snapshot.
    Off,
    Format1(Format1),
    Format2(Box<Format2<'a>>),
}

impl<'a> Recorder<'a> {
    /// Makes the recorder for a scenario's version.
    pub fn new(case: &'a Case) -> Self {
        match case.rule_set {
            _ if !case.scenario.snapshot => Self::Off,
            RuleSet::V1 => Self::Format1(Format1::new()),
            RuleSet::V2 => Self::Format2(Box::new(Format2::new(&case.scenario.matrix))),
        }
    }

    /// Records the update of the cluster that has this number and label in the matrix.
    pub fn update(&mut self, number: usize, label: &str, update: &Update, comparer: &Comparer) {
        match self {
            Self::Off => {}
            Self::Format1(format) => format.update(label, update, comparer),
            Self::Format2(format) => format.update(number, update, comparer),
        }
    }

    /// Records a bundle's install on the cluster that has this number in the matrix.
    pub fn install(&mut self, number: usize, report: &WebhooksReport) {
        match self {
            Self::Off => {}
            Self::Format1(format) => format.install(report),
            Self::Format2(format) => format.install(number, report),
        }
    }

    /// Returns the snapshot, if the scenario has one.
    pub fn finish(self) -> Option<Snapshot> {
        match self {
            Self::Off => None,
            Self::Format1(format) => Some(format.finish()),
            Self::Format2(format) => Some(format.finish()),
        }
    }
}

impl Snapshot {
    fn new(format: u32) -> Self {
        Self {
            format,
            text: format!("{HEADER} {format}\n"),
        }
    }

    /// Adds a line without its trailing blanks, which editors strip.
    fn line(&mut self, indent: usize, text: &str) {
        let start = self.text.len();
        self.text.extend(std::iter::repeat_n(' ', indent));
        self.text += &printable(text);
        self.text
            .truncate(start + self.text[start..].trim_end().len());
        self.text.push('\n');
    }

    /// Stores the snapshot.
    pub fn write(&self, path: &Path) -> Result<()> {
        files::write_atomically(path, self.text.as_bytes())
    }

    /// Says how the stored snapshot differs from this one, if it does.
    pub fn compare(&self, path: &Path) -> Result<Option<Failure>> {
        let name = path.display();
        if !path.exists() {
            let message =
                format!("the snapshot {name} is missing; `cvosim test --update` writes it");
            return Ok(Some(message.into()));
        }
        let stored = files::read(path, limits::DUMP_FILE)?;
        if stored == self.text.as_bytes() {
            return Ok(None);
        }
        let stored = files::decode(&stored, &name)?;
        let (old, new) = (lines_of(&stored), lines_of(&self.text));
        if let Some(format) = old.first().and_then(|first| first.strip_prefix(HEADER))
            && format.trim() != self.format.to_string()
        {
            return self.other_format(format.trim(), path).map(Some);
        }
        let difference = difference::between(&old, &new);
        Ok((!difference.is_empty()).then(|| Failure {
            message: format!("the report differs from {name} (- stored, + now); if that is right, run `cvosim test --update`"),
            difference,
        }))
    }

    /// An older format may be replaced. A newer one holds more than its replacement would.
    fn other_format(&self, stored: &str, path: &Path) -> Result<Failure> {
        let (name, own) = (path.display(), self.format);
        if stored.parse().is_ok_and(|stored: u32| stored < own) {
            let message = format!(
                "{name} has format {stored}, and a version {own} scenario needs format {own}; `cvosim test --update` rewrites it"
            );
            return Ok(message.into());
        }
        let cause = format!(
            "this is snapshot format {stored}, and a version {own} scenario has format {own}"
        );
        Err(Error::at(format!("{name}:1"), cause)
            .help("raise the scenario's `version`, or delete the snapshot"))
    }
}

fn lines_of(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// Writes an edit to a live object, and what becomes of it.
pub fn drift_line(drift: &Drift) -> String {
    let mut line = drift.outcome.name().to_owned();
    if let Some(trigger) = drift.trigger {
        line += &format!(" {}", trigger.name());
    }
    format!("{line} {} {}", drift.id, drift.edit.path)
}

/// Writes the phases of a bundle's install, and its webhooks.
fn install_lines(report: &WebhooksReport) -> Vec<String> {
    let mut lines = Vec::new();
    for change in &report.phases {
        lines.push(format!("phase {:?} {}", change.phase, change.reason));
    }
    for wiring in &report.webhooks {
        let (port, target_port) = (or_dash(wiring.port), or_dash(wiring.target_port));
        lines.push(format!(
            "webhook {} {port} {target_port} reachable={}",
            wiring.name, wiring.reachable
        ));
    }
    lines
}

/// Writes the components that change their place in the order, and the new barriers.
fn order_lines(update: &Update) -> Vec<String> {
    let mut lines = Vec::new();
    for (how, members) in update.order.groups() {
        for member in members {
            lines.push(format!("order {how} {}", member.replace('→', "->")));
        }
    }
    lines
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}
