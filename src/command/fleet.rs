//! Which of many clusters gain what.

use super::Journey;
use crate::common::release::Capability;
use crate::common::{Error, Result, words};
use crate::input::cluster::Description;
use crate::model::cvo::Cause;
use crate::model::cvo::Hop;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

#[derive(Serialize, JsonSchema)]
pub struct FleetReport {
    /// What clusters gain unasked. Bugs come first.
    pub gains: Vec<FleetGain>,
    pub clusters: Vec<FleetCluster>,
}

#[derive(Serialize, JsonSchema)]
pub struct FleetGain {
    pub capability: Capability,
    pub cause: Cause,
    /// The clusters' names.
    pub clusters: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FleetCluster {
    /// A HostedCluster's name, else the cluster's id, else its source.
    pub name: String,
    /// The file and line.
    pub source: String,
    pub version: Option<String>,
    /// Its version is not the outgoing payload's, and it was judged as if it were.
    pub other_version: bool,
    /// What it gains unasked, and why.
    pub gains: BTreeMap<Capability, Cause>,
    /// Why it could not be judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl FleetReport {
    /// Each cluster goes through the same step as in `diff`. What `flags` say holds for all.
    pub fn new(
        hops: &[Arc<Hop>],
        flags: &Description,
        fleet: Vec<(String, Description)>,
    ) -> Result<Self> {
        let from = hops.first().map(|hop| hop.from.version.to_string());
        let judge = |(source, description): (String, Description)| {
            let description = flags.clone().or(description);
            let journey = Journey::new(hops, &description);
            let steps = journey.iter().flat_map(|journey| &journey.legs);
            let gains = steps.flat_map(|step| {
                step.gains
                    .iter()
                    .filter(|gain| step.after.implicit.contains(&gain.capability))
            });
            let version = description.version().map(|version| version.value.clone());
            FleetCluster {
                gains: gains
                    .map(|gain| (gain.capability.clone(), gain.cause))
                    .collect(),
                error: journey.as_ref().err().map(|error| error.message.clone()),
                other_version: version.is_some() && version != from,
                name: description
                    .name
                    .or(description.cluster_id)
                    .unwrap_or_else(|| source.clone()),
                source,
                version,
            }
        };
        let clusters: Vec<FleetCluster> = fleet.into_par_iter().map(judge).collect();
        if clusters.iter().all(|cluster| cluster.error.is_some()) {
            let first = clusters.first().and_then(|cluster| cluster.error.clone());
            return Err(Error::new(first.unwrap_or_else(|| {
                "--fleet holds no ClusterVersion, HostedCluster or install-config".into()
            })));
        }
        let mut gains: BTreeMap<(Cause, &Capability), Vec<String>> = BTreeMap::new();
        for cluster in &clusters {
            cluster.gains.iter().for_each(|(name, &cause)| {
                gains
                    .entry((cause, name))
                    .or_default()
                    .push(cluster.name.clone())
            });
        }
        let gain = |((cause, capability), clusters): ((Cause, &Capability), _)| FleetGain {
            capability: capability.clone(),
            cause,
            clusters,
        };
        Ok(Self {
            gains: gains.into_iter().map(gain).collect(),
            clusters,
        })
    }

    /// Returns the capabilities that any cluster gains by a bug.
    pub fn gained_by_a_bug(&self) -> crate::common::release::Capabilities {
        let bugs = self.gains.iter().filter(|gain| gain.cause.is_bug());
        bugs.map(|gain| gain.capability.clone()).collect()
    }

    pub fn verdict(&self) -> String {
        let number = |fits: fn(&Cause) -> bool| {
            self.clusters
                .iter()
                .filter(|cluster| cluster.gains.values().any(fits))
                .count()
        };
        let (all, bugs) = (number(|_| true), number(|cause| cause.is_bug()));
        format!(
            "a capability turns on unasked in {all} of {}; in {bugs} by a bug",
            words::count(self.clusters.len(), "cluster")
        )
    }

    pub fn warnings(&self) -> Vec<String> {
        let errors = self
            .clusters
            .iter()
            .filter_map(|cluster| cluster.error.clone())
            .collect();
        let others = self
            .clusters
            .iter()
            .filter(|cluster| cluster.other_version && cluster.error.is_none());
        let mut seen = HashSet::new();
        let repeated = self
            .clusters
            .iter()
            .filter(|cluster| !seen.insert(&cluster.name));
        let groups: [(Vec<String>, _); 3] = [
            (
                repeated.map(|cluster| cluster.source.clone()).collect(),
                "with the id of another, and counted again",
            ),
            (errors, "could not be judged"),
            (
                others.map(|c| c.name.clone()).collect(),
                "on another version, judged as if on the outgoing one",
            ),
        ];
        let present = groups
            .into_iter()
            .filter(|(members, _)| !members.is_empty());
        present
            .map(|(members, what)| {
                format!(
                    "{} {what}: {}",
                    words::count(members.len(), "cluster"),
                    words::some_of(&members, 3)
                )
            })
            .collect()
    }
}
