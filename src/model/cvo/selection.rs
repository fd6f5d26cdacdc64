//! The one function that decides whether a manifest loads.

use crate::common::release::{Behaviour, FeatureSet, Gate, Profile, Release};
use crate::common::resource::kind;
use crate::input::cluster::Configuration;
use crate::input::payload::{Annotations, Manifest, annotation};
use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

/// One release of the operator, running on one kind of cluster.
#[derive(Clone)]
pub struct Operator {
    pub release: Arc<Release>,
    pub configuration: Configuration,
    pub gates: BTreeSet<Gate>,
}

/// Why a manifest has no task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dropped<'a> {
    NoAnnotations,
    UnreadableAnnotations { key: &'a str },
    Excluded(&'a str),
    NotTechPreview,
    BothFeatureSetAndGate,
    UnknownFeatureSet(&'a str),
    OtherFeatureSet(&'a FeatureSet),
    Gate { gate: &'a str, must_be_on: bool },
    MajorVersion(&'static str),
    OtherProfile(&'a Profile),
}

impl Operator {
    /// `major` is that of the payload being read, which need not be this operator's.
    pub fn admits<'a>(&'a self, manifest: &'a Manifest, major: u64) -> Result<(), Dropped<'a>> {
        let (steering, configuration) = (&manifest.steering, &self.configuration);
        let does = |behaviour| self.release.does(behaviour);
        match steering.seen_by(&self.release) {
            Annotations::Readable => {}
            _ if !does(Behaviour::SelectsByProfile) => return Ok(()),
            Annotations::Absent => return Err(Dropped::NoAnnotations),
            Annotations::HiddenBy(entry) => {
                return Err(Dropped::UnreadableAnnotations { key: &entry.key });
            }
        }
        if steering.exclusions.contains(&configuration.exclusion) {
            return Err(Dropped::Excluded(&configuration.exclusion));
        }
        let (sets, gates) = (
            steering.feature_set.as_deref(),
            steering.feature_gate.as_deref(),
        );
        let is_preview = |name: &str| name == FeatureSet::TECH_PREVIEW;
        if does(Behaviour::GateMeansTechPreview)
            && gates.is_some_and(|g| !is_preview(g) || !is_preview(&configuration.feature_set))
        {
            return Err(Dropped::NotTechPreview);
        }
        if does(Behaviour::SelectsByGates) && sets.is_some() && gates.is_some() {
            return Err(Dropped::BothFeatureSetAndGate);
        }
        if let Some(sets) = sets.filter(|_| does(Behaviour::SelectsByFeatureSet)) {
            if let Some(unknown) = sets
                .split(',')
                .find(|name| !self.release.knows_feature_set(name))
            {
                return Err(Dropped::UnknownFeatureSet(unknown));
            }
            if !sets
                .split(',')
                .any(|name| name == &*configuration.feature_set)
            {
                return Err(Dropped::OtherFeatureSet(&configuration.feature_set));
            }
        }
        let unmet = steering
            .gates()
            .find(|&(gate, must_be_on)| self.gates.contains(gate) != must_be_on);
        if let Some((gate, must_be_on)) = unmet.filter(|_| does(Behaviour::SelectsByGates)) {
            return Err(Dropped::Gate { gate, must_be_on });
        }
        if does(Behaviour::SelectsByMajorVersion) {
            admits_major(manifest, major).map_err(Dropped::MajorVersion)?;
        }
        if does(Behaviour::SelectsByProfile)
            && !steering
                .profiles
                .iter()
                .any(|name| name == &*configuration.profile)
        {
            return Err(Dropped::OtherProfile(&configuration.profile));
        }
        Ok(())
    }
}

/// The plain and the negated entries of `major-version`.
fn major_versions(manifest: &Manifest) -> Result<[Vec<u64>; 2], &'static str> {
    let (mut plain, mut negated) = (Vec::new(), Vec::new());
    let Some(entries) = &manifest.steering.major_version else {
        return Ok([plain, negated]);
    };
    if !manifest.id.is_any(&[kind::FEATURE_GATE, kind::CRD]) {
        return Err("is allowed only on a FeatureGate or a CRD");
    }
    for entry in entries
        .split(',')
        .map(str::trim)
        .filter(|entry| !entry.is_empty())
    {
        let (list, digits) = entry
            .strip_prefix('-')
            .map_or((&mut plain, entry), |digits| (&mut negated, digits));
        list.push(
            digits
                .parse()
                .ok()
                .filter(|_| !digits.starts_with('+'))
                .ok_or("has an entry that is no number")?,
        );
    }
    if plain.iter().any(|major| negated.contains(major)) {
        return Err("has a number both plain and negated");
    }
    Ok([plain, negated])
}

/// Why `major-version` drops this manifest from every release.
pub fn major_version_problem(manifest: &Manifest) -> Option<&'static str> {
    major_versions(manifest).err()
}

pub fn admits_major(manifest: &Manifest, major: u64) -> Result<(), &'static str> {
    let [plain, negated] = major_versions(manifest)?;
    let admitted = plain.contains(&major) || (plain.is_empty() && !negated.contains(&major));
    if admitted {
        Ok(())
    } else {
        Err("does not admit this payload's major version")
    }
}

impl Dropped<'_> {
    /// The annotation that decided.
    pub fn key(&self) -> String {
        match self {
            Self::NoAnnotations => String::new(),
            Self::UnreadableAnnotations { key } => (*key).into(),
            Self::Excluded(name) => format!("{}{name}", annotation::EXCLUDE),
            Self::NotTechPreview | Self::BothFeatureSetAndGate | Self::Gate { .. } => {
                annotation::FEATURE_GATE.into()
            }
            Self::UnknownFeatureSet(_) | Self::OtherFeatureSet(_) => annotation::FEATURE_SET.into(),
            Self::MajorVersion(_) => annotation::MAJOR_VERSION.into(),
            Self::OtherProfile(profile) => format!("{}{profile}", annotation::INCLUDE),
        }
    }
}

impl fmt::Display for Dropped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoAnnotations => write!(f, "it has no annotations"),
            Self::UnreadableAnnotations { key } => {
                write!(
                    f,
                    "`{key}` is not a string, which hides all its annotations"
                )
            }
            Self::Excluded(name) => write!(f, "it is excluded from {name}"),
            Self::NotTechPreview => {
                write!(
                    f,
                    "`feature-gate` and the cluster's feature set are not both TechPreviewNoUpgrade"
                )
            }
            Self::BothFeatureSetAndGate => {
                write!(f, "it has both `feature-set` and `feature-gate`")
            }
            Self::UnknownFeatureSet(name) => {
                write!(f, "this operator does not know the feature set `{name}`")
            }
            Self::OtherFeatureSet(own) => write!(f, "it is not for the feature set {own}"),
            Self::Gate {
                gate,
                must_be_on: true,
            } => write!(f, "it needs the gate {gate}, which is off"),
            Self::Gate {
                gate,
                must_be_on: false,
            } => write!(f, "it needs the gate {gate} off, and that is on"),
            Self::MajorVersion(problem) => write!(f, "its `major-version` {problem}"),
            Self::OtherProfile(profile) => write!(f, "it does not include the profile {profile}"),
        }
    }
}
