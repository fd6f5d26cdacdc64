//! What the outgoing operator checks before it starts.

use super::Hop;
use crate::common::release::{Behaviour, Minor};
use crate::input::cluster::Cluster;
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precondition {
    Rollback,
    GiantHop,
    NoUpgradeFeatureSet,
    Overrides,
}

/// `previous` is the version that the cluster ran before the hop's first.
pub fn refusals(hop: &Hop, cluster: &Cluster, previous: Option<&str>) -> Vec<Precondition> {
    if cluster.configuration.is_hosted() {
        return Vec::new();
    }
    let (from, to) = (&hop.from.version, &hop.to.version);
    let does = |behaviour| hop.from.release.does(behaviour);
    let is_lower = to.cmp_precedence(from) == Ordering::Less;
    let returns = !hop.changes_minor() && previous == Some(&to.to_string());
    let skips = match to.major.cmp(&from.major) {
        Ordering::Greater => {
            !(does(Behaviour::AllowsHopToFiveZero) && Minor::of(to) == Minor(5, 0))
        }
        Ordering::Equal => to.minor.saturating_sub(from.minor) > 1,
        Ordering::Less => false,
    };
    let moves_on = hop.changes_minor() && !is_lower;
    let overrides_block = moves_on || does(Behaviour::RefusesPatchesWithOverrides);
    [
        (
            Precondition::Rollback,
            does(Behaviour::RefusesRollbacks) && is_lower && !returns,
        ),
        (
            Precondition::GiantHop,
            does(Behaviour::RefusesGiantHops) && skips,
        ),
        (
            Precondition::NoUpgradeFeatureSet,
            moves_on && cluster.configuration.feature_set.blocks_minor_updates(),
        ),
        (
            Precondition::Overrides,
            overrides_block && !cluster.unmanaged.is_empty(),
        ),
    ]
    .into_iter()
    .filter_map(|(precondition, refuses)| refuses.then_some(precondition))
    .collect()
}
