use super::fleet::FleetReport;
use super::{ExposureReport, Head, Journey, capabilities};
use crate::analysis::lint::{DescribedCluster, Effect, LintPolicy, Linter, Pipeline};
use crate::analysis::lint::{Finding, Scope};
use crate::common::Result;
use schemars::JsonSchema;
use serde::Serialize;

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

pub fn exposure(
    journey: &Journey,
    config: &LintPolicy,
    fleet: Option<FleetReport>,
) -> Result<ExposuresReport> {
    let (leg, cluster) = (journey.first(), &journey.cluster);
    let exposures = ExposureReport::all(&leg.hop, cluster)?;
    let scope = Scope::of_outgoing(cluster, &leg.hop).including(cluster, &leg.hop);
    let gained_by_fleet = fleet.as_ref().map(FleetReport::gained_by_a_bug);
    let pipeline = Pipeline {
        cluster: DescribedCluster::new(cluster, leg, &scope),
        gained_by_fleet: gained_by_fleet.as_ref(),
        ..Pipeline::new(config)
    };
    let findings =
        pipeline.run(&*Linter::for_effect(&leg.hop, Effect::EnablesCapability).findings(&scope)?);
    let in_general = capabilities::sentence(
        "can turn",
        exposures.iter().map(|one| (&one.capability, one.cause)),
        &findings,
    );
    let mut head = Head::of(
        journey,
        "exposure",
        fleet.as_ref().map_or(in_general, FleetReport::verdict),
    );
    head.warnings
        .extend(fleet.iter().flat_map(FleetReport::warnings));
    Ok(ExposuresReport {
        head,
        scope,
        exposures,
        findings: findings.shown,
        fleet,
    })
}
