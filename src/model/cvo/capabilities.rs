//! Which capabilities a cluster has, and why an update adds to them.

use super::{Loaded, Running, Transition, Trigger};
use crate::common::release::{Behaviour, Capabilities, Capability};
use crate::input::cluster::Cluster;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct CapabilityState {
    pub enabled: Capabilities,
    /// Enabled, and not asked for.
    pub implicit: Capabilities,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// Two manifests in one payload define the resource.
    Overlap,
    /// A resource on the cluster gains a capability that the outgoing release knew.
    AnnotationAdded,
    /// The capability is new, and keeps what was always on.
    CarveOut,
    /// The outgoing operator turns it on for this target.
    Forced,
    /// The incoming operator's argument.
    AlwaysEnabled,
    /// The baseline grew, so the cluster asks for it.
    Baseline,
    /// The cluster's spec or status names it, and it counts from the target on.
    Listed,
}

impl Cause {
    pub const ALL: [Self; 7] = [
        Self::Overlap,
        Self::AnnotationAdded,
        Self::CarveOut,
        Self::Forced,
        Self::AlwaysEnabled,
        Self::Baseline,
        Self::Listed,
    ];

    pub fn is_bug(self) -> bool {
        matches!(self, Self::Overlap | Self::AnnotationAdded)
    }

    pub fn name(self) -> &'static str {
        self.words().0
    }

    pub fn meaning(self) -> &'static str {
        self.words().1
    }

    pub fn verdict(self) -> &'static str {
        match self {
            Self::Overlap | Self::AnnotationAdded => "a bug",
            Self::CarveOut | Self::Forced | Self::AlwaysEnabled => "intended",
            Self::Baseline | Self::Listed => "asked for",
        }
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Overlap => (
                "overlap",
                "two manifests define one resource, and only one needs the capability",
            ),
            Self::AnnotationAdded => (
                "annotation-added",
                "a resource that is already on the cluster now needs it",
            ),
            Self::CarveOut => (
                "carve-out",
                "the capability is new, and keeps what was always on",
            ),
            Self::Forced => (
                "forced",
                "the outgoing operator turns it on for every cluster",
            ),
            Self::AlwaysEnabled => ("always-enabled", "the incoming operator always enables it"),
            Self::Baseline => ("baseline", "the cluster's baseline grew to hold it"),
            Self::Listed => (
                "listed",
                "the cluster names it, and it counts from this release on",
            ),
        }
    }
}

impl std::fmt::Display for Cause {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Clone)]
pub struct Gain {
    pub capability: Capability,
    pub cause: Cause,
    /// Those that fire on this cluster, the cause's first.
    pub triggers: Vec<Trigger>,
}

impl Loaded {
    /// Nothing that is `already` enabled is ever turned off, unless its gates are.
    pub fn capabilities(&self, cluster: &Cluster, already: &Capabilities) -> CapabilityState {
        if !self.does(Behaviour::HasCapabilities) {
            return CapabilityState::default();
        }
        let asked = cluster.asked_for(&self.operator.release);
        let is_valid = |name: &&Capability| self.operator.release.capabilities.contains(*name);
        let all = asked
            .iter()
            .filter(is_valid)
            .chain(already)
            .chain(&self.always_enabled);
        let enabled: Capabilities = all
            .filter(|name| !self.gated_off.contains(*name))
            .cloned()
            .collect();
        CapabilityState {
            implicit: &enabled - &asked,
            enabled,
        }
    }
}

/// What one hop does to one cluster's capabilities.
pub struct Leg {
    pub transition: Arc<Transition>,
    pub before: CapabilityState,
    pub after: CapabilityState,
    pub gains: Vec<Gain>,
}

impl Leg {
    /// `already` is what the cluster's status lists when the hop starts.
    pub fn new(transition: Arc<Transition>, cluster: &Cluster, already: &Capabilities) -> Self {
        let before = transition.before.capabilities(cluster, already);
        // One pass against the starting set: nothing cascades within an update.
        let fires = |t: &&Trigger| {
            t.requires().is_subset(&before.enabled) && !before.enabled.contains(&t.capability)
        };
        let mut fired: Vec<&Trigger> = transition.triggers.iter().filter(fires).collect();
        fired.sort_by_key(|trigger| (trigger.cause, trigger.wanting.steering.is_tombstone()));
        let target = &transition.after.operator.release;
        let recorded = cluster.enabled_by_update.intersection(&target.capabilities);
        let turned_on = fired
            .iter()
            .map(|trigger| &trigger.capability)
            .chain(&transition.forced)
            .chain(recorded);
        let after = transition.after.capabilities(
            cluster,
            &before.enabled.iter().chain(turned_on).cloned().collect(),
        );

        let gain = |capability: &Capability| {
            let triggers: Vec<Trigger> = fired
                .iter()
                .filter(|t| t.capability == *capability)
                .map(|&t| t.clone())
                .collect();
            let cause = if !after.implicit.contains(capability) {
                if cluster.additional.contains(capability) {
                    Cause::Listed
                } else {
                    Cause::Baseline
                }
            } else {
                let by_trigger = || triggers.first().map(|trigger| trigger.cause);
                transition
                    .unconditional_cause(capability)
                    .or_else(by_trigger)
                    .unwrap_or(Cause::Listed)
            };
            Gain {
                capability: capability.clone(),
                cause,
                triggers,
            }
        };
        let gains = after
            .enabled
            .difference(&before.enabled)
            .map(gain)
            .collect();
        Self {
            transition,
            before,
            after,
            gains,
        }
    }

    pub fn running_before<'a>(&'a self, cluster: &'a Cluster) -> Running<'a> {
        Running {
            loaded: &self.transition.before,
            enabled: &self.before.enabled,
            cluster,
        }
    }

    pub fn running_after<'a>(&'a self, cluster: &'a Cluster) -> Running<'a> {
        Running {
            loaded: &self.transition.after,
            enabled: &self.after.enabled,
            cluster,
        }
    }
}

impl Transition {
    /// Why every cluster has a capability afterwards, whatever the manifests say.
    pub fn unconditional_cause(&self, capability: &Capability) -> Option<Cause> {
        let forced = self.forced.contains(capability).then_some(Cause::Forced);
        forced.or(self
            .after
            .always_enabled
            .contains(capability)
            .then_some(Cause::AlwaysEnabled))
    }

    /// The triggers that fire on some cluster and there decide the outcome.
    pub fn effective_triggers(&self) -> impl Iterator<Item = &Trigger> {
        self.triggers.iter().filter(|trigger| {
            trigger.requires().is_subset(&self.before.known)
                && self.can_gain(&trigger.capability)
                && self.unconditional_cause(&trigger.capability).is_none()
        })
    }

    pub fn can_gain(&self, capability: &Capability) -> bool {
        !self.before.always_enabled.contains(capability)
            && !self.after.gated_off.contains(capability)
    }
}
