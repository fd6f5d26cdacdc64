//! `diff`: what an update does to one cluster, and what it brings in for all.

mod filtering;
mod layout;
pub mod reach;
mod report;
mod summary;

pub use layout::{Layout, OwnerPart, Section};
pub use report::{CapabilityChanges, DiffReport, HopReport};
pub use summary::{Attention, AttentionGroup, Counts, Summary};

use super::lint::{unused_suppressions, update_findings};
use super::{ExposureReport, GainReport, Head, capabilities, plan};
use crate::analysis::diff::{self, Comparer, Filter, ImageChange, OrderChanges, ResourceChange};
use crate::analysis::feature_gates::{self, GateChange};
use crate::analysis::lint::{Finding, Findings, LintPolicy, Linter, Scope};
use crate::analysis::preparation::Preparation;
use crate::common::Result;
use crate::common::resource::ResourceId;
use crate::input::cluster::Cluster;
use crate::model::cvo::{self, Journey, Running};
use filtering::Filterable;
use std::collections::HashSet;

/// Reports on a journey. There is one linter for each hop.
pub fn diff(
    journey: &Journey,
    linters: &[Linter],
    policy: &LintPolicy,
    filter: &Filter,
) -> Result<DiffReport> {
    let (cluster, states) = (&journey.cluster, journey.states());
    let (first, last) = (journey.first(), journey.last());
    let filterable = (!filter.is_empty()).then(|| Filterable::new(&states));
    if let Some(filterable) = &filterable {
        filterable.check(filter)?;
    }
    let comparer = match linters {
        [only] => &only.comparer,
        _ => &Comparer::new(&first.hop.from, &last.hop.to),
    };
    let (resources, moves) = diff::resource_changes(&states, comparer, filter);
    let summary = Summary::of(&resources, cluster);

    let mut along = AlongTheWay::default();
    for (number, linter) in linters.iter().enumerate() {
        let ends = &states[number..number + 2];
        let counts = match linters {
            [_] => summary.counts,
            _ => Counts::of(&diff::resource_changes(ends, &linter.comparer, filter).0),
        };
        along.add_hop(journey, linter, policy, counts)?;
    }
    let mut findings = along.findings;
    findings.extend(unused_suppressions(journey, linters, policy)?);

    let scope = Scope::of_target(cluster, &last.hop);
    let verdict = verdict(cluster, &scope, &findings, &along.gained, &along.exposures);
    let arrived = last.running_after(cluster);
    let order = last.transition.after.update_order();
    Ok(DiffReport {
        head: Head::of(journey, "diff", verdict),
        described: cluster.is_described,
        capabilities: CapabilityChanges {
            before: first.before.clone(),
            after: last.after.clone(),
            gained: along.gained,
        },
        exposures: along.exposures,
        feature_gates: gate_changes(journey, &scope)?,
        preparation: Preparation::along(&states),
        filter: filter.clone(),
        images: image_changes(journey, filter),
        order: OrderChanges::between(&first.transition.before, &last.transition.after),
        stages: plan::stages(arrived, order, &cvo::outcomes(arrived, order, |_| false)),
        hops: along.hops,
        left_out: left_out(&states, comparer, filter, &resources),
        matching_findings: filterable.map(|all| all.findings(filter, &findings.shown)),
        separates_default: reach::has_both_sides(&scope, cluster),
        layout: Layout::default(),
        scope,
        findings,
        summary,
        resources,
        moves,
    })
}

/// This collects what the hops bring, one after the other.
#[derive(Default)]
struct AlongTheWay {
    hops: Vec<HopReport>,
    findings: Findings,
    gained: Vec<GainReport>,
    exposures: Vec<ExposureReport>,
}

impl AlongTheWay {
    fn add_hop(
        &mut self,
        journey: &Journey,
        linter: &Linter,
        policy: &LintPolicy,
        counts: Counts,
    ) -> Result<()> {
        let number = self.hops.len();
        let (cluster, leg) = (&journey.cluster, &journey.legs[number]);
        let findings = update_findings(journey, number, linter, policy)?;
        let exposures = ExposureReport::all(&leg.hop, cluster)?;
        let gains = leg.gains.iter();
        let gained: Vec<_> = gains
            .map(|gain| GainReport::new(gain, leg, cluster))
            .collect();
        let scope = Scope::of_target(cluster, &leg.hop);
        self.hops.push(HopReport {
            from: leg.hop.from.version.to_string(),
            to: leg.hop.to.version.to_string(),
            verdict: verdict(cluster, &scope, &findings, &gained, &exposures),
            capabilities: CapabilityChanges {
                before: leg.before.clone(),
                after: leg.after.clone(),
                gained: gained.clone(),
            },
            counts,
            preparation: Preparation::along(&[
                leg.running_before(cluster),
                leg.running_after(cluster),
            ]),
        });
        self.gained.extend(gained);
        self.exposures.extend(exposures);
        // What a later hop inherits, an earlier one has either reported or inherited itself.
        if number == 0 {
            self.findings.inherited = findings.inherited;
        }
        if journey.legs.len() == 1 {
            self.findings.extend(findings);
        } else {
            self.findings.extend_by_hop(&leg.hop.to_string(), findings);
        }
        Ok(())
    }
}

fn verdict(
    cluster: &Cluster,
    scope: &Scope,
    findings: &Findings,
    gained: &[GainReport],
    exposures: &[ExposureReport],
) -> String {
    let tally = if reach::has_both_sides(scope, cluster) {
        reach::tally(&findings.shown)
    } else {
        Finding::tally(&findings.shown)
    };
    let capabilities = if cluster.is_described {
        let implicit = gained.iter().filter(|gain| gain.implicit);
        let causes = implicit.map(|gain| (&gain.capability, gain.cause));
        capabilities::sentence("turns", causes, findings)
    } else {
        let causes = exposures.iter().map(|each| (&each.capability, each.cause));
        capabilities::sentence("can turn", causes, findings)
    };
    if findings.shown.iter().any(Finding::refuses_update) {
        format!("{tally}; the operator refuses it; if forced, it {capabilities}")
    } else {
        format!("{tally}; {capabilities}")
    }
}

/// Compares the gates of the first and the last payload, in each profile and feature set.
fn gate_changes(journey: &Journey, scope: &Scope) -> Result<Vec<GateChange>> {
    let mut changes = Vec::new();
    let mut seen = HashSet::new();
    for configuration in &scope.configurations {
        if seen.insert((&configuration.profile, &configuration.feature_set)) {
            let first = journey.first().hop.transition(configuration)?;
            let last = journey.last().hop.transition(configuration)?;
            changes.extend(feature_gates::gate_changes(&first.before, &last.after));
        }
    }
    Ok(changes)
}

/// Of a filter, only `--owner` says anything about images.
fn image_changes(journey: &Journey, filter: &Filter) -> Vec<ImageChange> {
    let mut images = diff::image_changes(&journey.first().hop.from, &journey.last().hop.to);
    if !filter.owner.is_empty() {
        images.retain(|image| {
            let mut owners = filter.owner.iter();
            owners.any(|owner| owner.trim().eq_ignore_ascii_case(&image.tag))
        });
    }
    images
}

/// Lists the changes that the filter keeps out of `listed`.
fn left_out(
    states: &[Running<'_>],
    comparer: &Comparer,
    filter: &Filter,
    listed: &[ResourceChange],
) -> Vec<ResourceChange> {
    if filter.is_empty() {
        return Vec::new();
    }
    let listed: HashSet<&ResourceId> = listed.iter().map(|resource| &resource.id).collect();
    let (mut all, _) = diff::resource_changes(states, comparer, &Filter::default());
    all.retain(|resource| !listed.contains(&resource.id));
    all
}
