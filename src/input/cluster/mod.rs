//! Turns flags and cluster files into one description of a cluster.

mod broken_file;
mod description;
mod facts;
mod fields;
mod files;
mod flags;
mod fleet;
pub mod objects;
mod platform;
mod resolve;
mod status;

pub use description::Description;
pub use files::{read, read_among};
pub use flags::Flags;
pub use fleet::{Fleet, FleetMember, read_fleet};
pub use platform::{CredentialsMode, Platform};
pub use status::{Activity, Conditions, NotUpgradeable, OperatorStatus, UpdateStatus};

use crate::common::release::{Baseline, Capabilities, FeatureSet, Gate, Minor, Profile, Release};
use crate::common::resource::{ResourceId, kind};
use crate::input::payload::Manifest;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// A configuration holds the settings that decide which manifests load. Capabilities are no part
/// of it, since they only decide which loaded manifests are applied.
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

/// This says where the enabled feature gates come from. The first field that applies wins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Gates {
    /// These gates, and no others, are on in every payload.
    pub exact: Option<BTreeSet<Gate>>,
    /// The FeatureGate's status lists the enabled gates of each version.
    pub by_version: BTreeMap<String, BTreeSet<Gate>>,
    /// These gates are switched on or off, on top of the payload's own.
    pub custom: BTreeMap<Gate, bool>,
}

/// A base is the set of capabilities that a cluster's spec starts from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Base<Name, Names> {
    Baseline(Name),
    /// The cluster has what HyperShift asks for, less these.
    HostedWithout(Names),
}

/// This is one value of the description, with where it came from.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ClusterValue {
    /// The name of its flag, or `version` or `credentials-mode`.
    pub name: &'static str,
    /// As the flag takes it, so a list has commas and may be empty. In words where no flag could say it.
    pub value: String,
    /// A flag or a file; absent if the value was assumed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    pub assumed: bool,
}

/// A cluster is a description that was checked against the payloads, with its defaults filled in.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub configuration: Configuration,
    pub base: Base<Baseline, Capabilities>,
    pub additional: Capabilities,
    pub already_enabled: Capabilities,
    /// An update that is under way enabled these, and the release that it started from does not
    /// know them.
    pub enabled_by_update: Capabilities,
    pub unmanaged: BTreeSet<ResourceId>,
    /// This is the only version that the operator allows a rollback to.
    pub previous_version: Option<String>,
    pub force: bool,
    /// Its capabilities were given, so a finding that affects only other clusters is a note.
    pub is_described: bool,
    /// Flags narrow a check of all clusters to this profile, feature set and exclusion.
    pub only_profile: Option<Profile>,
    pub only_feature_set: Option<FeatureSet>,
    pub only_exclusion: Option<String>,
    /// This is set while an install or update is under way, or an update was not accepted.
    pub status: Option<UpdateStatus>,
    pub not_upgradeable: Option<NotUpgradeable>,
    /// The cluster's own admin-gates ConfigMap has these keys and texts.
    pub admin_gates: BTreeMap<String, String>,
    /// The cluster's admin-acks ConfigMap sets these keys to "true".
    pub admin_acks: BTreeSet<String>,
    pub platform: Option<Platform>,
    pub credentials_mode: Option<CredentialsMode>,
    /// The CloudCredential's `upgradeable-to` annotation names this release.
    pub credentials_ready_for: Option<Minor>,
    pub values: Vec<ClusterValue>,
    pub warnings: Vec<String>,
}

impl Cluster {
    /// Gives the baseline as this release defines it, plus the additional capabilities.
    pub fn asked_for(&self, release: &Release) -> Capabilities {
        let base = match &self.base {
            Base::Baseline(baseline) => release.baseline(baseline),
            Base::HostedWithout(disabled) => {
                let offered = &release.capabilities - &release.off_when_hosted();
                &offered - disabled
            }
        };
        &base | &self.additional
    }

    /// Tells whether an override names a resource. For a manifest without a namespace, the
    /// operator ignores the override's.
    pub fn leaves_unmanaged(&self, id: &ResourceId) -> bool {
        if id.namespace.is_empty() {
            let mut overrides = self.unmanaged.iter();
            overrides.any(|named| named.without_namespace() == *id)
        } else {
            self.unmanaged.contains(id)
        }
    }

    /// Tells whether a manifest is a CredentialsRequest for another platform than this cluster's.
    /// The cluster gets such a request, and nothing there acts on it.
    pub fn is_for_another_platform(&self, manifest: &Manifest) -> bool {
        let Some(platform) = self.platform else {
            return false;
        };
        manifest.id.is(kind::CREDENTIALS_REQUEST)
            && platform::provider_kind(manifest).is_some()
            && Platform::of_request(manifest) != Some(platform)
    }
}
