//! Gains and exposures, with the manifests that cause them.

use crate::analysis::lint::{Clusters, Condition, Findings, Scope};
use crate::common::Place;
use crate::common::release::{Baseline, Capabilities, Capability, FeatureSet, Profile};
use crate::common::resource::ResourceId;
use crate::common::{Result, words};
use crate::input::cluster::{Cluster, Flags};
use crate::input::payload::annotation;
use crate::model::cvo::{self, Cause, Exposure, Gain, Hop, Leg, Trigger};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeSet;

/// A resource that carries a capability onto a cluster.
#[derive(Clone, Serialize, JsonSchema)]
pub struct TriggerReport {
    pub id: ResourceId,
    /// The outgoing manifest, which is on the cluster.
    pub applied: Place,
    /// The target's manifest, which asks for the capability.
    pub wanting: Place,
}

/// One for each resource.
fn trigger_reports(triggers: &[Trigger]) -> Vec<TriggerReport> {
    let mut seen = BTreeSet::new();
    let report = |Trigger {
                      applied, wanting, ..
                  }: &Trigger| TriggerReport {
        id: wanting.id.clone(),
        applied: applied
            .name_location("and is already applied here, without it")
            .place(),
        wanting: wanting
            .annotation_location(
                annotation::CAPABILITY,
                format!("{} needs it here", wanting.id.short()),
            )
            .place(),
    };
    triggers
        .iter()
        .filter(|trigger| seen.insert(&trigger.wanting.id))
        .map(report)
        .collect()
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct GainReport {
    pub capability: Capability,
    pub cause: Cause,
    pub bug: bool,
    /// The cluster did not ask for it.
    pub implicit: bool,
    pub hop: String,
    pub resources: Vec<TriggerReport>,
    /// The resources that are new on the cluster and need it.
    pub brings: Vec<ResourceId>,
}

impl GainReport {
    pub fn new(gain: &Gain, leg: &Leg, cluster: &Cluster) -> Self {
        let (before, after) = (leg.running_before(cluster), leg.running_after(cluster));
        let brought = after
            .loaded
            .brought_by(&gain.capability, after.enabled)
            .into_iter();
        let new = brought.filter(|task| after.applies(task) && before.object(&task.id).is_none());
        Self {
            capability: gain.capability.clone(),
            cause: gain.cause,
            bug: gain.cause.is_bug(),
            implicit: leg.after.implicit.contains(&gain.capability),
            hop: leg.hop.to_string(),
            resources: trigger_reports(&gain.triggers),
            brings: Vec::from_iter(new.map(|task| task.id.clone()).collect::<BTreeSet<_>>()),
        }
    }
}

/// A cluster gains `capability` if it lacks it, has all of `requires`, and its profile and feature set are listed.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExposureReport {
    pub capability: Capability,
    pub requires: Capabilities,
    pub profiles: Vec<Profile>,
    pub feature_sets: Vec<FeatureSet>,
    pub cause: Cause,
    pub bug: bool,
    pub hop: String,
    /// The condition, in words.
    pub clusters: String,
    /// The flags that describe the smallest cluster that shows it.
    pub smallest_cluster: String,
    /// The command that explains it.
    pub explain: String,
    pub resources: Vec<TriggerReport>,
    #[serde(skip)]
    pub smallest: Flags,
}

impl ExposureReport {
    /// For all clusters of the outgoing release, as far as `cluster` narrows them. Bugs come first.
    pub fn all(hop: &Hop, cluster: &Cluster) -> Result<Vec<Self>> {
        let scope = Scope::of_outgoing(cluster, hop);
        let transitions = scope
            .configurations
            .iter()
            .map(|configuration| hop.transition(configuration))
            .collect::<Result<Vec<_>>>()?;
        Ok(cvo::exposures(&transitions)
            .into_iter()
            .map(|exposure| Self::new(exposure, hop, &scope))
            .collect())
    }

    fn new(exposure: Exposure, hop: &Hop, scope: &Scope) -> Self {
        let Exposure {
            capability,
            requires,
            cause,
            profiles,
            feature_sets,
            triggers,
        } = exposure;
        let condition = Condition {
            requires: requires.clone(),
            lacks: [capability.clone()].into(),
        };
        let pairs = profiles
            .iter()
            .flat_map(|profile| feature_sets.iter().map(move |set| (profile, set)));
        let smallest = Flags {
            baseline: Some(Baseline::none().to_string()),
            enable: (!requires.is_empty())
                .then(|| requires.iter().map(ToString::to_string).collect()),
            profile: profiles
                .first()
                .filter(|first| **first != Profile::default())
                .map(ToString::to_string),
            feature_set: feature_sets
                .first()
                .filter(|first| **first != FeatureSet::default())
                .map(ToString::to_string),
            feature_gates: scope.configurations.first().and_then(|all| {
                Some(
                    all.gates
                        .exact
                        .as_ref()?
                        .iter()
                        .map(ToString::to_string)
                        .collect(),
                )
            }),
            exclude: scope
                .configurations
                .first()
                .map(|all| all.exclusion.clone())
                .filter(|name| !name.is_empty()),
            ..Flags::default()
        };
        let [from, to] = [&hop.from, &hop.to].map(|payload| &payload.origin);
        let overlays = to
            .overlays
            .iter()
            .flat_map(|(tag, folder)| ["--overlay".into(), format!("{tag}={}", folder.display())]);
        let arguments = [capability.to_string(), from.given.clone(), to.given.clone()]
            .into_iter()
            .chain(overlays);
        let arguments = words::joined(arguments.map(|word| words::shell_word(&word)), " ");
        Self {
            clusters: scope.describe(pairs.map(|(profile, feature_set)| Clusters {
                profile,
                feature_set,
                condition: &condition,
            })),
            explain: format!("cvosim explain {arguments} {smallest}"),
            smallest_cluster: smallest.to_string(),
            resources: trigger_reports(&triggers),
            hop: hop.to_string(),
            bug: cause.is_bug(),
            capability,
            requires,
            profiles,
            feature_sets,
            cause,
            smallest,
        }
    }
}

/// Why a capability is turned on, the gravest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Bug,
    BugIfForced,
    SuppressedBug,
    Intended,
}

impl Reason {
    fn of(capability: &Capability, cause: Cause, findings: &Findings) -> Self {
        let shown = findings
            .shown
            .iter()
            .filter(|finding| finding.enables(capability));
        match shown.map(|finding| finding.is_informational).min() {
            _ if !cause.is_bug() => Self::Intended,
            Some(true) => Self::BugIfForced,
            None if findings
                .suppressed
                .iter()
                .any(|finding| finding.enables(capability)) =>
            {
                Self::SuppressedBug
            }
            _ => Self::Bug,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Bug => "by a bug",
            Self::BugIfForced => "by a bug, in a forced update of a NoUpgrade cluster",
            Self::SuppressedBug => "by a bug that is suppressed",
            Self::Intended => "as intended",
        }
    }
}

/// `turns on a unasked, by a bug; and b unasked, as intended`
pub fn sentence<'a>(
    verb: &str,
    implicit: impl Iterator<Item = (&'a Capability, Cause)>,
    findings: &Findings,
) -> String {
    let mut reasons: Vec<_> = implicit
        .map(|(name, cause)| (Reason::of(name, cause, findings), name))
        .collect();
    reasons.sort();
    let mut seen = BTreeSet::new();
    reasons.retain(|(_, name)| seen.insert(*name));
    let part = |alike: &[(Reason, &Capability)]| {
        format!(
            "{} unasked, {}",
            words::all_of(alike.iter().map(|(_, name)| name)),
            alike[0].0.words()
        )
    };
    let parts = words::joined(reasons.chunk_by(|a, b| a.0 == b.0).map(part), "; and ");
    if parts.is_empty() {
        "turns on no capability unasked".into()
    } else {
        format!("{verb} on {parts}")
    }
}
