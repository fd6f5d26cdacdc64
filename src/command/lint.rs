//! `lint`, and the findings of a journey, which `diff` and `suppress` report too.

use super::Head;
use crate::analysis::lint::{
    self, Checked, DescribedCluster, Earlier, Finding, Findings, LintPolicy, Linter, Pipeline,
    RuleSet, Scope,
};
use crate::common::Result;
use crate::model::cvo::{Hop, Journey};
use schemars::JsonSchema;
use serde::Serialize;

/// This is the answer of `lint`.
#[derive(Serialize, JsonSchema)]
pub struct LintReport {
    #[serde(flatten)]
    pub head: Head,
    /// The profiles and feature sets that were checked.
    pub scope: Scope,
    #[serde(flatten)]
    pub findings: Findings,
}

/// Reports all that is wrong with the journey's target, for every cluster.
pub fn lint(journey: &Journey, policy: &LintPolicy) -> Result<LintReport> {
    let linter = Linter::new(&journey.first().hop, RuleSet::NEWEST);
    let mut findings = target_findings(journey, &linter, policy)?;
    findings.extend(unused_suppressions(
        journey,
        std::slice::from_ref(&linter),
        policy,
    )?);
    Ok(LintReport {
        head: Head::of(journey, "lint", Finding::tally(&findings.shown)),
        scope: Scope::of_target(&journey.cluster, &linter.hop),
        findings,
    })
}

/// Returns all findings of the first hop's target, whether or not the outgoing release had them.
pub fn target_findings(
    journey: &Journey,
    linter: &Linter,
    policy: &LintPolicy,
) -> Result<Findings> {
    let scope = Scope::of_target(&journey.cluster, &linter.hop);
    let pipeline = Pipeline {
        cluster: DescribedCluster::new(&journey.cluster, journey.first(), &scope),
        ..Pipeline::new(policy)
    };
    Ok(pipeline.run(&*linter.findings(&scope)?))
}

/// Returns what one hop brings in, and what its outgoing operator says to the update. For a payload
/// that was given alone, that is all its findings.
pub fn update_findings(
    journey: &Journey,
    hop: usize,
    linter: &Linter,
    policy: &LintPolicy,
) -> Result<Findings> {
    if !linter.hop.has_outgoing {
        return target_findings(journey, linter, policy);
    }
    let scope = Scope::of_target(&journey.cluster, &linter.hop);
    let of_target = linter.findings(&scope)?;
    let of_outgoing = linter.outgoing_counterparts(&scope)?;
    let of_preconditions = lint::precondition_findings(journey, hop, linter.rule_set);
    let pipeline = Pipeline {
        earlier: Some(&Earlier::new(&*of_outgoing, &linter.hop.from.release)),
        cluster: DescribedCluster::new(&journey.cluster, &journey.legs[hop], &scope),
        ..Pipeline::new(policy)
    };
    Ok(pipeline.run(of_target.iter().chain(&of_preconditions)))
}

/// Returns a finding for each suppression that matches nothing on any hop. Where flags narrow the
/// profiles or feature sets, that cannot be told.
pub fn unused_suppressions(
    journey: &Journey,
    linters: &[Linter],
    policy: &LintPolicy,
) -> Result<Findings> {
    let cluster = &journey.cluster;
    let is_narrowed = cluster.only_profile.is_some() || cluster.only_feature_set.is_some();
    let Some(last) = linters.last().filter(|_| !is_narrowed) else {
        return Ok(Findings::default());
    };
    let checked = Checked {
        rule_set: last.rule_set,
        an_update: last.hop.has_outgoing,
    };
    let mut of_hops = Vec::new();
    for linter in linters {
        of_hops.push(linter.findings(&Scope::of_target(cluster, &linter.hop))?);
    }
    let mut found: Vec<&Finding> = of_hops
        .iter()
        .flat_map(|findings| findings.iter())
        .collect();
    let mut unused = policy.unused(&found, checked);
    if checked.an_update && !unused.is_empty() {
        // One file serves `diff` and `lint`, and the target alone has findings that the update lacks.
        let alone = Linter::new(&Hop::alone(&last.hop.to), last.rule_set);
        let of_target_alone = alone.findings(&Scope::of_target(cluster, &last.hop))?;
        found.extend(of_target_alone.iter());
        unused = policy.unused(&found, checked);
    }
    Ok(Pipeline::new(policy).run(&lint::suppression_findings(&unused, last.rule_set)))
}
