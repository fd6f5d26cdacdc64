//! What one cluster of a scenario comes to.

use super::case::Case;
use crate::analysis::diff::{self, Comparer, Filter, Move, OrderChanges, ResourceChange};
use crate::analysis::drift::{Dump, Owners};
use crate::analysis::lint::{Findings, LintPolicy, Linter};
use crate::command::drift::{self, DriftReport};
use crate::command::lint::{unused_suppressions, update_findings};
use crate::command::webhooks::{self, WebhooksReport};
use crate::command::{ExposureReport, GainReport};
use crate::common::{Error, Result};
use crate::input::bundle::Bundle;
use crate::input::cluster::{self, Description, Flags};
use crate::input::payload::Payload;
use crate::input::source::dump::Input;
use crate::model::cvo::{Hop, Journey};
use crate::model::olm::Olm;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An update path remembers all that is worked out about some payloads, for any scenario on them.
pub struct UpdatePath {
    hops: Vec<Arc<Hop>>,
    linters: Vec<Linter>,
    /// This compares the first payload with the last. With one hop, that is its linter's job.
    net_comparer: Option<Comparer>,
}

impl UpdatePath {
    /// Makes the path through a scenario's payloads. It is empty for a bundle.
    pub fn new(payloads: &[Arc<Payload>], case: &Case) -> Self {
        let hops = Hop::along(payloads);
        let net_comparer = match payloads {
            [first, _, .., last] => Some(Comparer::new(first, last)),
            _ => None,
        };
        Self {
            linters: Linter::for_each(&hops, case.rule_set),
            hops,
            net_comparer,
        }
    }

    /// Gives the comparer of the first payload and the last.
    pub fn comparer(&self) -> &Comparer {
        match &self.net_comparer {
            Some(net) => net,
            None => &self.linters[0].comparer,
        }
    }
}

/// An update holds the parts of `diff`'s answer that expectations and snapshots use. It leaves out
/// the plan and the summaries, which would be most of the cost of a large matrix.
pub struct Update {
    pub journey: Journey,
    pub gained: Vec<GainReport>,
    pub exposures: Vec<ExposureReport>,
    pub findings: Findings,
    pub resources: Vec<ResourceChange>,
    pub moves: Vec<Move>,
    pub order: OrderChanges,
    /// The edits in the scenario's `live` dumps, if it names any.
    pub drift: Option<DriftReport>,
    /// The last payload's webhooks, if the scenario expects anything of them.
    pub webhooks: Option<WebhooksReport>,
}

/// This holds what all clusters of one scenario start from.
pub struct Inputs<'a> {
    case: &'a Case,
    path: &'a UpdatePath,
    policy: LintPolicy,
    /// What the files under `cluster` say.
    from_files: Description,
}

impl<'a> Inputs<'a> {
    /// Reads the scenario's configuration and cluster files.
    pub fn read(case: &'a Case, path: &'a UpdatePath) -> Result<Self> {
        let files = case.all_beside(&case.scenario.cluster.files);
        Ok(Self {
            case,
            path,
            from_files: cluster::read(&as_inputs(&files))?,
            policy: case.policy()?,
        })
    }

    /// Takes one cluster along the path.
    pub fn update(&self, flags: &Flags) -> Result<Update> {
        let description = self.case.describe(flags).or(self.from_files.clone());
        let journey = Journey::new(&self.path.hops, &description)?;
        let mut gained = Vec::new();
        let mut exposures = Vec::new();
        for leg in &journey.legs {
            let gains = leg.gains.iter();
            gained.extend(gains.map(|gain| GainReport::new(gain, leg, &journey.cluster)));
            exposures.extend(ExposureReport::all(&leg.hop, &journey.cluster)?);
        }
        let (resources, moves) =
            diff::resource_changes(&journey.states(), self.path.comparer(), &Filter::default());
        Ok(Update {
            gained,
            exposures,
            resources,
            moves,
            findings: self.findings(&journey)?,
            order: OrderChanges::between(
                &journey.first().transition.before,
                &journey.last().transition.after,
            ),
            drift: self.drift(&journey, description, flags)?,
            webhooks: self.webhooks(&journey)?,
            journey,
        })
    }

    fn findings(&self, journey: &Journey) -> Result<Findings> {
        let linters = &self.path.linters;
        let mut findings = Findings::default();
        for (number, linter) in linters.iter().enumerate() {
            let of_hop = update_findings(journey, number, linter, &self.policy)?;
            if linters.len() == 1 {
                findings.extend(of_hop);
            } else {
                findings.extend_by_hop(&linter.hop.to_string(), of_hop);
            }
        }
        findings.extend(unused_suppressions(journey, linters, &self.policy)?);
        Ok(findings)
    }

    fn drift(
        &self,
        journey: &Journey,
        description: Description,
        flags: &Flags,
    ) -> Result<Option<DriftReport>> {
        let scenario = &self.case.scenario;
        if scenario.live.is_empty() {
            return Ok(None);
        }
        let live = self.case.all_beside(&scenario.live);
        let target = &journey.arrived().loaded.payload;
        let owners = Owners::read(&self.case.all_beside(&scenario.owners), &target.version)?;
        let dump = Dump::read(&as_inputs(&live), target, &owners)?;
        let description = description.or(dump.cluster(&as_inputs(&live), flags)?);
        let dumped = Journey::new(&self.path.hops, &description)?;
        Ok(Some(drift::drift(&dumped, &dump, &owners)))
    }

    fn webhooks(&self, journey: &Journey) -> Result<Option<WebhooksReport>> {
        let scenario = &self.case.scenario;
        if scenario.expect.reachable.is_empty() {
            return Ok(None);
        }
        webhooks::of_payload(journey, scenario.cert_dir.as_deref(), &self.policy).map(Some)
    }
}

/// Installs a scenario's bundle, which is the same on every cluster.
pub fn install(case: &Case, bundle: &Path) -> Result<WebhooksReport> {
    let path = case.beside(bundle);
    let Some(bundle) = Bundle::read(Input::Path(&path))? else {
        return Err(Error::at(path.display(), "found no ClusterServiceVersion"));
    };
    let olm = Olm::of(case.scenario.release.as_deref())?;
    let cert_dir = case.scenario.cert_dir.as_deref();
    Ok(webhooks::of_bundle(
        &bundle,
        &olm,
        cert_dir,
        &case.policy()?,
        case.rule_set,
    ))
}

fn as_inputs(paths: &[PathBuf]) -> Vec<Input<'_>> {
    paths.iter().map(|path| Input::Path(path)).collect()
}
