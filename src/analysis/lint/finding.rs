//! A finding: its level, place, message and fix, and the clusters that it bites.

use crate::common::Place;
use crate::common::release::{Capabilities, FeatureSet, Profile};
use crate::common::resource::ResourceId;
use crate::common::{files, words};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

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

/// The clusters that have all of `requires` and, if `lacks` names any, lack at least one of those.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Condition {
    pub requires: Capabilities,
    pub lacks: Capabilities,
}

impl Condition {
    pub fn holds_for(&self, enabled: &Capabilities) -> bool {
        self.requires.is_subset(enabled)
            && (self.lacks.is_empty() || !self.lacks.is_subset(enabled))
    }

    /// Whether it holds for every cluster for which `other` does.
    pub fn includes(&self, other: &Self) -> bool {
        let lacks_as_much = self.lacks.is_empty()
            || (!other.lacks.is_empty() && other.lacks.is_subset(&self.lacks));
        self.requires.is_subset(&other.requires) && lacks_as_much
    }
}

/// One configuration in which a finding bites.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Bite {
    pub profile: Profile,
    pub feature_set: FeatureSet,
    #[serde(flatten)]
    pub condition: Condition,
    /// How bad it is there, before any configuration file is applied.
    pub level: Level,
    /// Which of the judged settings this is.
    #[serde(skip)]
    pub setting: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Finding {
    pub rule: &'static str,
    pub level: Level,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<ResourceId>,
    /// What tells this finding from the rule's others on the same resource, such as a capability.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    #[serde(flatten)]
    pub place: Place,
    pub related: Vec<Place>,
    pub notes: Vec<String>,
    pub fix: String,
    /// Empty if it does not depend on the configuration.
    pub configurations: Vec<Bite>,
    /// `configurations`, in words.
    pub bites: String,
    /// The same whatever the file's name and the lines.
    pub fingerprint: String,
    /// The update that brings it in, when there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hop: Option<String>,
    /// The things that it lists, by which a finding that has grown is told from an old one.
    #[serde(skip)]
    pub items: BTreeSet<String>,
    /// It tells of no fault, so it stays a note whatever level its rule is given.
    #[serde(skip)]
    pub is_aside: bool,
    /// It is a note only because it bites other clusters, or an update that the operator refuses.
    #[serde(skip)]
    pub is_elsewhere: bool,
}

impl Finding {
    pub fn new(
        rule: &'static str,
        level: Level,
        message: String,
        place: Place,
        fix: String,
    ) -> Self {
        let (related, notes, configurations, bites, items) = Default::default();
        let (id, about, fingerprint, hop, is_aside, is_elsewhere) = Default::default();
        let finding = Self {
            rule,
            level,
            message,
            id,
            about,
            place,
            related,
            notes,
            fix,
            configurations,
            bites,
            fingerprint,
            hop,
            items,
            is_aside,
            is_elsewhere,
        };
        finding.about(None, "")
    }

    pub fn about(self, id: Option<&ResourceId>, about: &str) -> Self {
        let subject = format!(
            "{}\n{}\n{about}",
            self.rule,
            id.map(ToString::to_string).unwrap_or_default()
        );
        Self {
            fingerprint: files::sha256(subject)[..32].into(),
            id: id.cloned(),
            about: about.into(),
            ..self
        }
    }

    pub fn sort(findings: &mut [Self]) {
        fn key(f: &Finding) -> impl Ord {
            (
                std::cmp::Reverse(f.level),
                f.is_elsewhere,
                f.rule,
                &f.place.file,
                f.place.line,
                &f.id,
                &f.about,
            )
        }
        findings.sort_by(|a, b| key(a).cmp(&key(b)));
    }

    /// Whether two neighbours in sorted order are shown under one heading.
    pub fn is_grouped_with(&self, other: &Self) -> bool {
        (self.level, self.is_elsewhere, self.rule) == (other.level, other.is_elsewhere, other.rule)
    }

    /// `2 errors, 1 note`
    pub fn tally(findings: &[Self]) -> String {
        let counts = Level::WORST_FIRST
            .map(|level| (findings.iter().filter(|f| f.level == level).count(), level));
        let present = counts.iter().filter(|(number, _)| *number > 0);
        let parts = words::joined(
            present.map(|&(number, level)| words::count(number, level.name())),
            ", ",
        );
        if parts.is_empty() {
            "no findings".into()
        } else {
            parts
        }
    }
}

/// The profiles and feature sets that were judged, so that "all of them" need not be spelt out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Scope {
    pub profiles: Vec<Profile>,
    pub feature_sets: Vec<FeatureSet>,
}

impl Scope {
    /// `clusters without `Console`, on ibm-cloud-managed`
    pub fn describe<'a>(
        &self,
        bites: impl IntoIterator<Item = (&'a Profile, &'a FeatureSet, &'a Condition)>,
    ) -> String {
        let mut sets: BTreeMap<(&Condition, &Profile), BTreeSet<&FeatureSet>> = BTreeMap::new();
        for (profile, feature_set, condition) in bites {
            sets.entry((condition, profile))
                .or_default()
                .insert(feature_set);
        }
        let mut profiles: BTreeMap<_, Vec<&Profile>> = BTreeMap::new();
        for ((condition, profile), feature_sets) in sets {
            profiles
                .entry((condition, feature_sets))
                .or_default()
                .push(profile);
        }
        let clauses = profiles
            .into_iter()
            .map(|((condition, feature_sets), profiles)| {
                let mut limits = Vec::new();
                if !condition.requires.is_empty() {
                    limits.push(format!(
                        "with {}",
                        words::all_of(condition.requires.iter().map(words::quoted))
                    ));
                }
                if !condition.lacks.is_empty() {
                    limits.push(format!(
                        "without {}",
                        words::any_of(condition.lacks.iter().map(words::quoted))
                    ));
                }
                if self.profiles.len() < 2
                    || !self
                        .profiles
                        .iter()
                        .all(|profile| profiles.contains(&profile))
                {
                    limits.push(format!("on {}", words::any_of(profiles)));
                }
                if self.feature_sets.len() < 2
                    || !self
                        .feature_sets
                        .iter()
                        .all(|set| feature_sets.contains(set))
                {
                    limits.push(format!("in {}", words::any_of(feature_sets)));
                }
                if limits.is_empty() {
                    "every cluster".into()
                } else {
                    format!("clusters {}", limits.join(", "))
                }
            });
        words::joined(clauses, "; ")
    }
}
