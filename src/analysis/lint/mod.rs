//! One list of rules, run over every configuration; levels and suppressions.

mod components;
pub mod config;
mod configuration;
mod dependencies;
pub mod finding;
mod hit;
mod judge;
mod rules;
mod selection;

pub use config::LintPolicy;
pub use judge::{Judge, Judged};
pub use rules::{
    RULES, bundle_install, implicit_capability, refused_update, unlisted_source, webhook_wiring,
};
pub use selection::{Audience, Sifted};

use crate::analysis::diff::Comparison;
use crate::analysis::lint::finding::{Finding, Level};
use crate::common::Place;
use crate::input::payload::Manifest;
use crate::model::cvo::{Loaded, Task};
use configuration::Context;
use hit::Hit;
use schemars::JsonSchema;
use serde::Serialize;

/// A rule's record, which feeds its findings, `explain`, SARIF and the manual.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub name: &'static str,
    /// Of its worst findings.
    pub level: Level,
    /// It compares two payloads.
    pub needs_from: bool,
    pub summary: &'static str,
    pub details: &'static str,
    /// When it gives no finding.
    pub quiet: &'static str,
    pub fix: &'static str,
    pub incidents: &'static str,
    #[serde(skip)]
    check: Check,
}

enum Check {
    /// Runs once on each manifest, whether it loads or not.
    Manifest(fn(&Manifest, &Loaded, &mut Vec<Hit>)),
    Context(fn(&Context<'_>, &mut Vec<Hit>)),
    /// Runs on each live resource whose manifest differs from the outgoing one.
    Change(fn(&Changed<'_>, &mut Vec<Hit>)),
    /// Its findings are not about a payload's manifests, and a command makes them.
    ByCommand,
}

struct Changed<'a> {
    old: &'a Task,
    new: &'a Task,
    comparison: &'a Comparison,
    target: &'a Loaded,
}

impl Rule {
    pub fn named(name: &str) -> Option<&'static Self> {
        RULES
            .iter()
            .copied()
            .find(|rule| rule.name.eq_ignore_ascii_case(name.trim()))
    }

    fn finding(&self, message: String, place: Place) -> Finding {
        Finding::new(self.name, self.level, message, place, self.fix.into())
    }
}
