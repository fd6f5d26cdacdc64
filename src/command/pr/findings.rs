//! Which findings a pull request brings in, and which it fixes.

use crate::analysis::lint::{
    DescribedCluster, Earlier, Finding, Findings, LintPolicy, Linter, Pipeline, RuleSet, Scope,
};
use crate::common::Result;
use crate::common::release::{FeatureSet, Minor, Profile};
use crate::input::cluster::{Cluster, Description};
use crate::input::payload::{Payload, Revisions};
use crate::model::cvo::{Hop, Journey, gate_listing};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A judgement is what the rules say of a change.
pub struct Judgement {
    pub cluster: Cluster,
    pub scope: Scope,
    pub findings: Findings,
    pub fixed: Vec<Finding>,
    /// This linter has compared the base with the head.
    pub step: Linter,
}

/// A run is what the rules find in one hop.
struct Run {
    linter: Linter,
    journey: Journey,
    scope: Scope,
    findings: Arc<[Finding]>,
}

/// A contrast is the base and the head, judged in the same way.
struct Contrast<'a> {
    base: &'a Run,
    head: &'a Run,
}

impl Judgement {
    /// Judges the base and the head alone, the step between them, and the update to each from an
    /// earlier release if there is one.
    pub fn of(
        revisions: &Revisions,
        description: &Description,
        policy: &LintPolicy,
    ) -> Result<Self> {
        let Revisions { base, head, from } = revisions;
        let mut hops = vec![Hop::new(base, head), Hop::alone(base), Hop::alone(head)];
        if let Some(from) = from {
            hops.extend([Hop::new(from, base), Hop::new(from, head)]);
        }
        let runs: Vec<Result<Run>> = hops
            .into_par_iter()
            .map(|hop| Run::of(hop, revisions, description))
            .collect();
        let mut runs: Vec<Run> = runs.into_iter().collect::<Result<_>>()?;
        let step = runs.remove(0);
        let contrasts: Vec<Contrast<'_>> = runs
            .chunks_exact(2)
            .map(|pair| Contrast {
                base: &pair[0],
                head: &pair[1],
            })
            .collect();

        let mut brought_in = vec![
            Contrast {
                base: &runs[0],
                head: &step,
            }
            .brought_in(policy),
        ];
        brought_in.extend(contrasts.iter().map(|contrast| contrast.brought_in(policy)));
        let findings = Findings {
            shown: worst_of_each(brought_in.iter().flat_map(|one| &one.shown)),
            suppressed: worst_of_each(brought_in.iter().flat_map(|one| &one.suppressed)),
            inherited: brought_in
                .iter()
                .map(|one| one.inherited)
                .max()
                .unwrap_or_default(),
        };
        let fixed: Vec<Finding> = contrasts
            .iter()
            .flat_map(|contrast| contrast.fixed(policy))
            .collect();
        Ok(Self {
            findings,
            fixed: worst_of_each(&fixed),
            cluster: step.journey.cluster,
            scope: step.scope,
            step: step.linter,
        })
    }
}

impl Run {
    fn of(hop: Arc<Hop>, revisions: &Revisions, description: &Description) -> Result<Self> {
        let journey = Journey::new(std::slice::from_ref(&hop), description)?;
        let mut scope = Scope::of_target(&journey.cluster, &hop);
        let is_step = hop.has_outgoing && Arc::ptr_eq(&hop.from, &revisions.base);
        if is_step && !is_released_branch(revisions) {
            scope.not_updated = never_updated(&scope, &revisions.base)?;
        }
        let linter = Linter::new(&hop, RuleSet::NEWEST);
        let findings = linter.findings(&scope)?;
        Ok(Self {
            linter,
            journey,
            scope,
            findings,
        })
    }

    fn pipeline<'a>(&'a self, policy: &'a LintPolicy) -> Pipeline<'a> {
        Pipeline {
            cluster: DescribedCluster::new(
                &self.journey.cluster,
                self.journey.first(),
                &self.scope,
            ),
            ..Pipeline::new(policy)
        }
    }

    fn as_earlier(&self) -> Earlier<'_> {
        Earlier::new(self.findings.iter(), &self.linter.hop.to.release)
    }
}

/// Returns the feature sets in which nothing updates a cluster across a development branch: the
/// `*NoUpgrade` ones, and those that the base has no list of gates for.
fn never_updated(scope: &Scope, base: &Payload) -> Result<BTreeSet<FeatureSet>> {
    let reading = base.read(&Profile::default())?;
    let lists_gates = !base.listed_gates().is_empty();
    let mut never: BTreeSet<FeatureSet> = scope
        .configurations
        .iter()
        .map(|one| one.feature_set.clone())
        .collect();
    for configuration in &scope.configurations {
        let feature_set = &configuration.feature_set;
        let exists = !lists_gates
            || *feature_set == FeatureSet::default()
            || gate_listing(&reading, configuration, base.version.major).is_some();
        if exists && !feature_set.blocks_minor_updates() {
            never.remove(feature_set);
        }
    }
    Ok(never)
}

/// An earlier patch of the same minor shows that clusters of every feature set will take the step.
fn is_released_branch(revisions: &Revisions) -> bool {
    let from = revisions.from.as_ref();
    from.is_some_and(|from| Minor::of(&from.version) == Minor::of(&revisions.head.version))
}

impl Contrast<'_> {
    fn brought_in(&self, policy: &LintPolicy) -> Findings {
        let earlier = self.base.as_earlier();
        let pipeline = Pipeline {
            earlier: Some(&earlier),
            ..self.head.pipeline(policy)
        };
        let mut findings = pipeline.run(self.head.findings.iter());
        findings.suppressed.retain(|finding| !earlier.had(finding));
        findings
    }

    fn fixed(&self, policy: &LintPolicy) -> Vec<Finding> {
        let remaining = self.head.as_earlier();
        let gone = self
            .base
            .findings
            .iter()
            .filter(|finding| !finding.is_informational && !remaining.had(finding));
        let mut fixed = self.base.pipeline(policy).run(gone).shown;
        for finding in &mut fixed {
            let mut rest = self.head.findings.iter();
            if let Some(rest) = rest.find(|rest| rest.identity() == finding.identity()) {
                finding.notes.push(format!(
                    "it is fixed only in part; what remains affects {}",
                    rest.affects
                ));
                finding.message += " (in part)";
            }
        }
        fixed
    }
}

/// Several runs may report one fault. The first of its worst reports is kept.
fn worst_of_each<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Finding> {
    let mut worst = BTreeMap::new();
    for finding in findings {
        let kept = worst.entry(finding.identity()).or_insert(finding);
        if finding.level > kept.level {
            *kept = finding;
        }
    }
    let mut findings: Vec<Finding> = worst.into_values().cloned().collect();
    Finding::sort(&mut findings);
    findings
}
