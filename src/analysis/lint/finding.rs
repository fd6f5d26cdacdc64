//! A finding: its level, place, message and fix, and the clusters that it affects.

use super::remedy::Remedy;
use super::rule::{Effect, Rule};
use crate::analysis::owners::Owner;
use crate::common::release::{Capabilities, FeatureSet, Profile};
use crate::common::resource::ResourceId;
use crate::common::{Place, files, words};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;
use std::fmt;

/// A level says how bad a finding is.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Note,
    Warning,
    Error,
}

impl Level {
    pub const WORST_FIRST: [Self; 3] = [Self::Error, Self::Warning, Self::Note];

    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A condition holds for the clusters that have all of `requires` and, if `lacks` names any, lack at
/// least one of those.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Condition {
    pub requires: Capabilities,
    pub lacks: Capabilities,
}

impl Condition {
    /// Says whether it holds for a cluster with these capabilities.
    pub fn holds_for(&self, enabled: &Capabilities) -> bool {
        self.requires.is_subset(enabled)
            && (self.lacks.is_empty() || !self.lacks.is_subset(enabled))
    }

    /// Says whether it holds for every cluster for which `other` does.
    pub fn includes(&self, other: &Self) -> bool {
        let lacks_as_much = self.lacks.is_empty()
            || (!other.lacks.is_empty() && other.lacks.is_subset(&self.lacks));
        self.requires.is_subset(&other.requires) && lacks_as_much
    }
}

/// These are the clusters of one profile and feature set that a finding affects.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Affected {
    pub profile: Profile,
    pub feature_set: FeatureSet,
    #[serde(flatten)]
    pub condition: Condition,
    /// How bad it is there, before any configuration file is applied.
    pub level: Level,
    /// Which of the scope's configurations this is.
    #[serde(skip)]
    pub configuration: usize,
}

/// A finding is one fault, in all the configurations that have it.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Finding {
    #[serde(serialize_with = "rule_name")]
    #[schemars(with = "String")]
    pub rule: &'static Rule,
    pub level: Level,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<ResourceId>,
    /// What tells this finding from the rule's others on the same resource, such as a capability.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// The separate slips that it reports, such as misspelt keys.
    pub items: BTreeSet<String>,
    #[serde(flatten)]
    pub place: Place,
    /// The image that ships its file, where that can be told.
    #[serde(flatten)]
    pub owner: Option<Owner>,
    pub related: Vec<Place>,
    pub notes: Vec<String>,
    /// What it has in common with other findings of its rule. See [`super::Fault::cause`].
    #[serde(skip)]
    pub cause: Option<String>,
    pub fix: String,
    #[serde(skip)]
    pub remedies: Vec<Remedy>,
    /// This is empty if the finding does not depend on the configuration.
    pub configurations: Vec<Affected>,
    /// The clusters that it affects at its worst, in words.
    #[serde(rename = "bites")]
    pub affects: String,
    /// This stays the same when the file is renamed or its lines move.
    pub fingerprint: String,
    /// The update that brings it in, when there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hop: Option<String>,
    /// Nothing goes wrong unless an update is forced, or at all, so no setting raises it above a note.
    #[serde(skip)]
    pub is_informational: bool,
    /// It is a note only because it affects other clusters, or an update that no cluster takes.
    #[serde(skip)]
    pub is_elsewhere: bool,
    /// Version 1 made one finding, with no `about`, of all such findings in one object.
    #[serde(skip)]
    pub was_one_per_object: bool,
}

fn rule_name<S: Serializer>(rule: &&Rule, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(rule.name)
}

/// An identity is what makes two faults, or two findings, the same one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity<'a> {
    pub rule: &'static str,
    pub id: Option<&'a ResourceId>,
    pub about: &'a str,
}

impl Identity<'_> {
    /// Returns version 1 of the fingerprint, which users have stored.
    pub fn fingerprint(self) -> String {
        let id = self.id.map(ToString::to_string).unwrap_or_default();
        fingerprint_of(&format!("{}\n{id}\n{}", self.rule, self.about))
    }
}

pub(super) fn fingerprint_of(text: &str) -> String {
    files::sha256(text)[..32].into()
}

impl Finding {
    pub fn identity(&self) -> Identity<'_> {
        Identity {
            rule: self.rule.name,
            id: self.id.as_ref(),
            about: &self.about,
        }
    }

    /// Says whether it reports that an update turns this capability on.
    pub fn enables(&self, capability: &str) -> bool {
        self.rule.effect == Effect::EnablesCapability && self.about == capability
    }

    /// Says whether it reports that the outgoing operator refuses an update that is not forced.
    pub fn refuses_update(&self) -> bool {
        self.rule.effect == Effect::RefusesUpdate && !self.is_informational
    }

    /// Sorts findings as reports list them: the worst first, then by rule and place.
    pub fn sort(findings: &mut [Self]) {
        findings.sort_by(Self::report_order);
    }

    fn report_order(&self, other: &Self) -> Ordering {
        self.heading()
            .cmp(&other.heading())
            .then_with(|| self.place.file.cmp(&other.place.file))
            .then_with(|| self.place.line.cmp(&other.place.line))
            .then_with(|| self.identity().cmp(&other.identity()))
    }

    fn heading(&self) -> impl Ord {
        (Reverse(self.level), self.is_elsewhere, self.rule.name)
    }

    /// Says whether two neighbours in sorted order are shown under one heading.
    pub fn is_grouped_with(&self, other: &Self) -> bool {
        self.heading() == other.heading()
    }

    /// Counts findings by level, as in `2 errors, 1 note`.
    pub fn tally(findings: &[Self]) -> String {
        let mut parts = Vec::new();
        for level in Level::WORST_FIRST {
            let number = findings
                .iter()
                .filter(|finding| finding.level == level)
                .count();
            if number > 0 {
                parts.push(words::count(number, level.name()));
            }
        }
        if parts.is_empty() {
            "no findings".into()
        } else {
            parts.join(", ")
        }
    }
}
