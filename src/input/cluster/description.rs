//! What was said of a cluster, not yet checked against a release.

use super::{Base, Gates};
use crate::common::words;
use crate::common::yaml::Value;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// A cluster as flags or a scenario describe it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Flags {
    /// A ClusterVersion, install-config, HostedCluster, must-gather or Insights archive; - for standard input
    pub files: Vec<std::path::PathBuf>,
    /// The baseline capability set, such as None or v4.14 (default: vCurrent)
    pub baseline: Option<String>,
    /// Additional enabled capabilities
    pub enable: Option<Vec<String>>,
    /// Capabilities that the cluster's status lists as enabled
    pub already_enabled: Option<Vec<String>>,
    /// The cluster profile (default: self-managed-high-availability)
    pub profile: Option<String>,
    /// The feature set (default: Default)
    pub feature_set: Option<String>,
    /// The exact enabled gates, for every payload (default: each payload's own)
    pub feature_gates: Option<Vec<String>>,
    /// The operator's exclusion identifier
    pub exclude: Option<String>,
    /// Resources with an unmanaged override
    pub unmanaged: Option<Vec<String>>,
    /// The update is forced past the operator's preconditions
    pub force: bool,
}

/// A value, and the flag or the file and line that gave it.
#[derive(Clone, Debug)]
pub struct Given<T> {
    pub value: T,
    pub source: String,
    /// A person typed it, as a flag or in a scenario, so it is read loosely and narrows what is judged.
    pub is_flag: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Description {
    pub base: Option<Given<Base<String, Vec<String>>>>,
    pub additional: Option<Given<Vec<String>>>,
    pub already_enabled: Option<Given<Vec<String>>>,
    pub profile: Option<Given<String>>,
    pub feature_set: Option<Given<String>>,
    pub gates: Option<Given<Gates>>,
    pub exclusion: Option<Given<String>>,
    pub unmanaged: Option<Given<Vec<String>>>,
    pub history: Option<History>,
    pub cluster_id: Option<String>,
    pub name: Option<String>,
    pub operators: BTreeMap<String, OperatorStatus>,
    pub force: bool,
}

#[derive(Clone, Debug, Default)]
pub struct History {
    /// Of the newest completed entry.
    pub version: Option<Given<String>>,
    pub image: Option<String>,
    pub previous_version: Option<String>,
    /// Set while an update is under way or was not accepted.
    pub update: Option<UpdateStatus>,
}

#[derive(Clone, Debug, Default)]
pub struct UpdateStatus {
    pub target: String,
    pub has_begun: bool,
    pub conditions: Vec<StatusCondition>,
    pub operators: BTreeMap<String, OperatorStatus>,
}

#[derive(Clone, Debug)]
pub struct OperatorStatus {
    pub conditions: Vec<StatusCondition>,
    pub versions: Value,
}

#[derive(Clone, Debug)]
pub struct StatusCondition {
    pub kind: String,
    /// None if unknown.
    pub holds: Option<bool>,
    pub reason: String,
    pub message: String,
}

impl StatusCondition {
    pub fn find<'a>(conditions: &'a [Self], kind: &str) -> Option<&'a Self> {
        conditions.iter().find(|condition| condition.kind == kind)
    }
}

impl Description {
    /// This description, with what it does not say taken from `weaker`.
    pub fn or(self, mut weaker: Self) -> Self {
        weaker.operators.extend(self.operators);
        Self {
            base: self.base.or(weaker.base),
            additional: self.additional.or(weaker.additional),
            already_enabled: self.already_enabled.or(weaker.already_enabled),
            profile: self.profile.or(weaker.profile),
            feature_set: self.feature_set.or(weaker.feature_set),
            gates: self.gates.or(weaker.gates),
            exclusion: self.exclusion.or(weaker.exclusion),
            unmanaged: self.unmanaged.or(weaker.unmanaged),
            history: self.history.or(weaker.history),
            cluster_id: self.cluster_id.or(weaker.cluster_id),
            name: self.name.or(weaker.name),
            operators: weaker.operators,
            force: self.force || weaker.force,
        }
    }

    /// The image of the release that the cluster runs.
    pub fn release_image(&self) -> Option<&str> {
        self.history.as_ref()?.image.as_deref()
    }

    pub fn version(&self) -> Option<&Given<String>> {
        self.history.as_ref()?.version.as_ref()
    }
}

impl From<&Flags> for Description {
    fn from(flags: &Flags) -> Self {
        Self::of_flags(flags, &|flag| format!("--{flag}"))
    }
}

impl Description {
    /// `source` says where a flag was given, by its name.
    pub fn of_flags(flags: &Flags, source: &dyn Fn(&str) -> String) -> Self {
        fn given<T>(source: String, value: Option<T>) -> Option<Given<T>> {
            value.map(|value| Given {
                value,
                source,
                is_flag: true,
            })
        }
        let list = |items: &Option<Vec<String>>| -> Option<Vec<String>> {
            Some(
                items
                    .as_ref()?
                    .iter()
                    .map(|item| item.trim())
                    .filter(|item| !item.is_empty())
                    .map(Into::into)
                    .collect(),
            )
        };
        let exact = list(&flags.feature_gates)
            .map(|names| names.iter().map(|name| name.as_str().into()).collect());
        Self {
            base: given(
                source("baseline"),
                flags.baseline.clone().map(Base::Baseline),
            ),
            additional: given(source("enable"), list(&flags.enable)),
            already_enabled: given(source("already-enabled"), list(&flags.already_enabled)),
            profile: given(source("profile"), flags.profile.clone()),
            feature_set: given(source("feature-set"), flags.feature_set.clone()),
            gates: given(
                source("feature-gates"),
                exact.map(|exact| Gates {
                    exact: Some(exact),
                    ..Gates::default()
                }),
            ),
            exclusion: given(
                source("exclude"),
                flags
                    .exclude
                    .as_ref()
                    .map(|name| name.trim().to_lowercase()),
            ),
            unmanaged: given(source("unmanaged"), list(&flags.unmanaged)),
            force: flags.force,
            ..Self::default()
        }
    }
}

/// The flags that decide what a cluster gains, as they are typed.
impl std::fmt::Display for Flags {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [enable, gates] =
            [&self.enable, &self.feature_gates].map(|names| Some(names.as_ref()?.join(",")));
        let values = [
            ("baseline", &self.baseline),
            ("enable", &enable),
            ("profile", &self.profile),
            ("feature-set", &self.feature_set),
            ("feature-gates", &gates),
            ("exclude", &self.exclude),
        ];
        let given = values.into_iter().filter_map(|(flag, value)| {
            Some(format!("--{flag} {}", words::shell_word(value.as_ref()?)))
        });
        f.write_str(&words::joined(given, " "))
    }
}
