use super::{Head, Journey};
use crate::analysis::lint::finding::{Finding, Scope};
use crate::analysis::lint::{Audience, Judge, Judged, LintPolicy, Sifted};
use crate::common::Result;
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::Arc;

#[derive(Serialize, JsonSchema)]
pub struct LintReport {
    #[serde(flatten)]
    pub head: Head,
    /// What was judged.
    pub scope: Scope,
    #[serde(flatten)]
    pub sifted: Sifted,
}

/// What the rules find in one hop.
pub struct Judgement {
    pub judged: Judged,
    /// Before any is suppressed or found to be old.
    pub all: Arc<Vec<Finding>>,
    pub sifted: Sifted,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Showing {
    All,
    /// What the update brings in, and what the outgoing operator says to it.
    Update,
}

impl Judgement {
    pub fn new(
        journey: &Journey,
        hop: usize,
        config: &LintPolicy,
        showing: Showing,
    ) -> Result<Self> {
        let ((judge, step), cluster) = (&journey.hops[hop], &journey.cluster);
        let judged = Judged::new(cluster, &judge.hop.to.release.feature_sets)
            .including(&cluster.configuration);
        let is_update = showing == Showing::Update && judge.compares;
        let all = judge.findings(&judged)?;
        let old = if is_update {
            judge.outgoing_findings(&judged)?
        } else {
            Arc::default()
        };
        let refusals = if is_update {
            journey.preconditions(hop)
        } else {
            Vec::new()
        };
        let mut sifted = Audience {
            config,
            judged: &judged,
            cluster,
            step,
        }
        .sift(all.iter().chain(&refusals), &old);
        Finding::sort(&mut sifted.findings);
        Ok(Self {
            judged,
            all,
            sifted,
        })
    }
}

/// The suppressions that match nothing. A narrowed judgement cannot tell.
pub fn unused_suppressions(
    journey: &Journey,
    judgements: &[Judgement],
    config: &LintPolicy,
) -> Result<Vec<Finding>> {
    if journey.cluster.only_profile.is_some() || journey.cluster.only_feature_set.is_some() {
        return Ok(Vec::new());
    }
    let (judge, found) = (
        &journey.last().0,
        judgements.iter().flat_map(|judgement| judgement.all.iter()),
    );
    let unused = config.unused(found.clone(), judge.compares);
    let Some(last) = judgements
        .last()
        .filter(|_| judge.compares && !unused.is_empty())
    else {
        return Ok(unused);
    };
    // One file serves `diff` and `lint`, and the target alone has findings that the update to it has not.
    let alone = Judge::new(None, &judge.hop.to).findings(&last.judged)?;
    Ok(config.unused(found.chain(alone.iter()), true))
}

pub fn lint(journey: &Journey, config: &LintPolicy) -> Result<LintReport> {
    let judgement = Judgement::new(journey, 0, config, Showing::All)?;
    let unused = unused_suppressions(journey, std::slice::from_ref(&judgement), config)?;
    let Judgement {
        judged, mut sifted, ..
    } = judgement;
    sifted.findings.extend(unused);
    Finding::sort(&mut sifted.findings);
    Ok(LintReport {
        head: journey.head("lint", Finding::tally(&sifted.findings)),
        scope: judged.scope,
        sifted,
    })
}
