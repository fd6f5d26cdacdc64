use super::fleet::FleetReport;
use super::{ExposureReport, Head, Journey, capabilities};
use crate::analysis::lint::finding::{Finding, Level, Scope};
use crate::analysis::lint::{Audience, Judged, LintPolicy, implicit_capability};
use crate::common::Result;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct ExposuresReport {
    #[serde(flatten)]
    pub head: Head,
    pub scope: Scope,
    pub exposures: Vec<ExposureReport>,
    /// Those of implicit-capability. With a fleet, one that bites none of its clusters is a note.
    pub findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fleet: Option<FleetReport>,
}

pub fn exposure(
    journey: &Journey,
    config: &LintPolicy,
    fleet: Option<FleetReport>,
) -> Result<ExposuresReport> {
    let ((judge, step), cluster) = (journey.first(), &journey.cluster);
    let exposures = ExposureReport::all(judge, cluster)?;
    let judged = Judged::for_exposure(cluster, &judge.hop).including(&cluster.configuration);
    let all = judge.findings(&judged)?;
    let own = all
        .iter()
        .filter(|finding| finding.rule == implicit_capability::RULE.name);
    let sifted = Audience {
        config,
        judged: &judged,
        cluster,
        step,
    }
    .sift(own, &[]);
    let in_general = capabilities::sentence(
        "can turn",
        exposures.iter().map(|one| (&one.capability, one.cause)),
        &sifted,
    );
    let mut findings = sifted.findings;
    if let Some(fleet) = &fleet {
        let is_gained = |finding: &Finding| {
            fleet
                .gains
                .iter()
                .any(|gain| gain.cause.is_bug() && *gain.capability == finding.about)
        };
        findings
            .iter_mut()
            .filter(|finding| !is_gained(finding))
            .for_each(|finding| finding.level = Level::Note);
    }
    Finding::sort(&mut findings);
    let mut head = journey.head(
        "exposure",
        fleet.as_ref().map_or(in_general, FleetReport::verdict),
    );
    head.warnings
        .extend(fleet.iter().flat_map(FleetReport::warnings));
    Ok(ExposuresReport {
        head,
        scope: judged.scope,
        exposures,
        findings,
        fleet,
    })
}
