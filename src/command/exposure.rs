//! `exposure`: which clusters gain which capability.

use super::fleet::FleetReport;
use super::{ExposureReport, Head, capabilities};
use crate::analysis::lint::{
    DescribedCluster, Effect, Finding, LintPolicy, Linter, Pipeline, Scope,
};
use crate::common::Result;
use crate::model::cvo::Journey;
use schemars::JsonSchema;
use serde::Serialize;

/// This is the answer of `exposure`.
#[derive(Serialize, JsonSchema)]
pub struct ExposuresReport {
    #[serde(flatten)]
    pub head: Head,
    pub scope: Scope,
    pub exposures: Vec<ExposureReport>,
    /// Those of implicit-capability. With a fleet, one that affects none of its clusters is a note.
    pub findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fleet: Option<FleetReport>,
}

/// Reports what the journey's first hop can turn on, for all clusters or for those of a fleet.
pub fn exposure(
    journey: &Journey,
    policy: &LintPolicy,
    fleet: Option<FleetReport>,
) -> Result<ExposuresReport> {
    let leg = journey.first();
    let cluster = &journey.cluster;
    let exposures = ExposureReport::all(&leg.hop, cluster)?;
    let scope = Scope::of_outgoing(cluster, &leg.hop).including(cluster, &leg.hop);
    let gained_by_fleet = fleet.as_ref().map(FleetReport::gained_by_a_bug);
    let pipeline = Pipeline {
        cluster: DescribedCluster::new(cluster, leg, &scope),
        gained_by_fleet: gained_by_fleet.as_ref(),
        ..Pipeline::new(policy)
    };
    let linter = Linter::for_effect(&leg.hop, Effect::EnablesCapability);
    let findings = pipeline.run(&*linter.findings(&scope)?);

    let verdict = match &fleet {
        Some(fleet) => fleet.verdict(),
        None => {
            let gains = exposures.iter().map(|one| (&one.capability, one.cause));
            capabilities::sentence("can turn", gains, &findings)
        }
    };
    let mut head = Head::of(journey, "exposure", verdict);
    if let Some(fleet) = &fleet {
        head.warnings.extend(fleet.warnings());
    }
    Ok(ExposuresReport {
        head,
        scope,
        exposures,
        findings: findings.shown,
        fleet,
    })
}
