//! What each release of the operator knows and does, as data.

pub mod kubernetes;
mod names;
mod table;

pub use names::{Baseline, Capabilities, Capability, FeatureSet, Gate, Profile};
pub use table::Behaviour;

use semver::Version;
use std::collections::BTreeSet;
use std::fmt;

/// A major and minor version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Minor(pub u64, pub u64);

impl Minor {
    pub const FIRST: Self = Self(0, 0);
    /// Later than every release.
    pub const NEVER: Self = Self(u64::MAX, 0);

    pub fn of(version: &Version) -> Self {
        Self(version.major, version.minor)
    }
}

impl fmt::Display for Minor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

impl serde::Serialize for Minor {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The operator of one release.
#[derive(Debug)]
pub struct Release {
    pub minor: Minor,
    /// Its own minor, or the newest in the table if the table does not have it.
    pub behaves_as: Minor,
    /// Whatever the gates.
    pub capabilities: Capabilities,
    pub feature_sets: Vec<FeatureSet>,
}

impl Release {
    /// `declared` is the capability enum of the payload's ClusterVersion CRD, which counts only beyond the table.
    pub fn new(minor: Minor, declared: impl FnOnce() -> Capabilities) -> Self {
        let in_table =
            minor <= table::LAST_OF_MAJOR_4 || (Minor(5, 0)..=table::NEWEST).contains(&minor);
        let behaves_as = if in_table { minor } else { table::NEWEST };
        let listed = || {
            table::CAPABILITIES
                .iter()
                .filter(|row| row.since <= behaves_as)
                .map(|row| row.name.into())
        };
        let declared = if in_table {
            None
        } else {
            Some(declared()).filter(|declared| !declared.is_empty())
        };
        let feature_sets = table::FEATURE_SETS
            .iter()
            .filter(|(_, releases)| releases.contains(&behaves_as));
        Self {
            minor,
            behaves_as,
            capabilities: declared.unwrap_or_else(|| listed().collect()),
            feature_sets: feature_sets.map(|&(name, _)| name.into()).collect(),
        }
    }

    pub fn newest() -> Self {
        Self::new(table::NEWEST, Capabilities::new)
    }

    /// The warning for a version that the table does not have.
    pub fn newer_than_known(version: &Version) -> Option<String> {
        let Self {
            minor, behaves_as, ..
        } = Self::new(Minor::of(version), Capabilities::new);
        (minor != behaves_as).then(|| {
            format!(
                "{version} is newer than this cvosim knows; it is taken to behave as {behaves_as}"
            )
        })
    }

    pub fn does(&self, behaviour: Behaviour) -> bool {
        behaviour.releases().contains(&self.behaves_as)
    }

    pub fn knows_feature_set(&self, name: &str) -> bool {
        self.feature_sets.iter().any(|known| **known == *name)
    }

    pub fn baselines(&self) -> Vec<Baseline> {
        let versioned = table::BASELINES.filter(|&minor| Minor(4, minor) <= self.behaves_as);
        let versioned = versioned.map(|minor| format!("v4.{minor}").as_str().into());
        [Baseline::none()]
            .into_iter()
            .chain(versioned)
            .chain([Baseline::current()])
            .collect()
    }

    /// A baseline as this release defines it. Like the operator, this takes an unknown one to be empty.
    pub fn baseline(&self, baseline: &Baseline) -> Capabilities {
        if *baseline == Baseline::current() {
            return self.capabilities.clone();
        }
        let minor = baseline
            .strip_prefix("v4.")
            .and_then(|minor| minor.parse().ok())
            .map(|minor| Minor(4, minor));
        let Some(minor) = minor.filter(|minor| *minor <= self.behaves_as) else {
            return Capabilities::new();
        };
        let rows = table::CAPABILITIES
            .iter()
            .filter(|row| row.since <= self.behaves_as && row.baselines_from <= minor);
        rows.map(|row| row.name.into()).collect()
    }

    /// For a payload that lacks the operator's own Deployment.
    pub fn always_enabled(&self, profile: &Profile) -> Capabilities {
        let rows = table::ALWAYS_ENABLED
            .iter()
            .filter(|(_, since)| *since <= self.behaves_as);
        rows.filter(|_| *profile == Profile::default())
            .map(|&(name, _)| name.into())
            .collect()
    }

    /// What this operator turns on for any target of that minor.
    pub fn forced_on_update_to(&self, target: Minor) -> Capabilities {
        let rows = table::FORCED
            .iter()
            .filter(|&&(from, to, _)| from == self.behaves_as && to == target);
        rows.map(|&(_, _, name)| name.into()).collect()
    }

    /// The capabilities that are neither known nor enabled, because none of their gates is on.
    pub fn gated_off(&self, enabled: &BTreeSet<Gate>) -> Capabilities {
        let gated = table::CAPABILITIES
            .iter()
            .filter(|row| row.since <= self.behaves_as && !row.gates.is_empty());
        gated
            .filter(|row| !row.gates.iter().any(|&gate| enabled.contains(gate)))
            .map(|row| row.name.into())
            .collect()
    }

    /// What HyperShift leaves out of a hosted cluster unless it is asked for.
    pub fn off_when_hosted(&self) -> Capabilities {
        let rows = table::OFF_WHEN_HOSTED
            .iter()
            .filter(|(_, since)| *since <= self.behaves_as);
        rows.map(|&(name, _)| name.into()).collect()
    }

    /// The `N` of the Kubernetes 1.N that it ships.
    pub fn kubernetes_minor(&self) -> u64 {
        let Minor(major, minor) = self.minor;
        minor.saturating_add(if major > 4 { 36 } else { 13 })
    }
}
