//! Flags and cluster files to one description.

mod description;
mod facts;
mod fields;
mod files;
pub mod objects;
mod resolve;

pub use description::{Description, Flags, OperatorStatus, StatusCondition, UpdateStatus};
pub use files::{read, read_among, read_fleet};

use crate::common::release::{Baseline, Capabilities, FeatureSet, Gate, Profile, Release};
use crate::common::resource::ResourceId;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// What decides which manifests load: all of a configuration but its capabilities.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Configuration {
    pub profile: Profile,
    pub feature_set: FeatureSet,
    pub gates: Gates,
    pub exclusion: String,
}

impl Configuration {
    /// Tells whether the control plane is hosted. The host then replaces the operator itself, so
    /// no outgoing operator takes part in an update.
    pub fn is_hosted(&self) -> bool {
        self.profile == Profile::hosted()
    }
}

/// The first of these that applies gives the enabled gates.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Gates {
    pub exact: Option<BTreeSet<Gate>>,
    /// The FeatureGate's status.
    pub by_version: BTreeMap<String, BTreeSet<Gate>>,
    /// Gates switched on or off on top of the payload's own.
    pub custom: BTreeMap<Gate, bool>,
}

/// The capabilities that a cluster's spec starts from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Base<Name, Names> {
    Baseline(Name),
    /// What HyperShift asks for, less these.
    HostedWithout(Names),
}

/// One value of the description, and where it came from.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ClusterValue {
    /// That of its flag, or `version`.
    pub name: &'static str,
    /// As the flag takes it, so a list has commas and may be empty. In words where no flag could say it.
    pub value: String,
    /// A flag or a file; absent if the value was assumed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    pub assumed: bool,
}

#[derive(Clone, Debug)]
pub struct Cluster {
    pub configuration: Configuration,
    pub base: Base<Baseline, Capabilities>,
    pub additional: Capabilities,
    pub already_enabled: Capabilities,
    /// Enabled by an update that is under way, and unknown to the release that it started from.
    pub enabled_by_update: Capabilities,
    pub unmanaged: BTreeSet<ResourceId>,
    pub previous_version: Option<String>,
    pub force: bool,
    /// Its capabilities were given, so a finding that bites only other clusters is a note.
    pub is_described: bool,
    /// What flags narrow a judgement of all clusters to.
    pub only_profile: Option<Profile>,
    pub only_feature_set: Option<FeatureSet>,
    pub only_exclusion: Option<String>,
    pub status: Option<UpdateStatus>,
    pub values: Vec<ClusterValue>,
    pub warnings: Vec<String>,
}

impl Cluster {
    /// The baseline as this release defines it, plus the additional capabilities.
    pub fn asked_for(&self, release: &Release) -> Capabilities {
        let base = match &self.base {
            Base::Baseline(baseline) => release.baseline(baseline),
            Base::HostedWithout(disabled) => {
                &(&release.capabilities - disabled) - &release.off_when_hosted()
            }
        };
        &base | &self.additional
    }

    /// For a manifest without a namespace, the override's is ignored.
    pub fn leaves_unmanaged(&self, id: &ResourceId) -> bool {
        self.unmanaged.iter().any(|named| {
            named == id || (id.namespace.is_empty() && named.without_namespace() == *id)
        })
    }
}
