//! Runs scenarios, sharing the payloads and all that is worked out about them.

use super::snapshot::Snapshot;
use super::{Scenario, discover};
use crate::analysis::diff::Filter;
use crate::analysis::drift::{Dump, Owners};
use crate::analysis::lint::{LintPolicy, Linter, RuleSet};
use crate::command;
use crate::command::test::{Failure, ScenarioResult, TestReport};
use crate::common::yaml::{self, versioned};
use crate::common::{Error, Result, files, limits};
use crate::input::bundle::Bundle;
use crate::input::cluster::{self, Description, Flags};
use crate::input::payload::{self, Payload, Request};
use crate::input::source::dump::Input;
use crate::input::source::{Access, OnProgress};
use crate::model::cvo::Hop;
use crate::model::cvo::Journey;
use crate::model::olm::Olm;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

struct Case {
    path: PathBuf,
    /// The line of each key under `matrix` and `cluster`.
    lines: Vec<(String, usize)>,
    scenario: Scenario,
    requests: Vec<Request>,
}

/// What one cluster of a scenario gave.
struct Outcome {
    failures: Vec<Failure>,
    snapshot: Snapshot,
}

/// Nothing is written unless every scenario could be run.
pub fn run(
    paths: &[PathBuf],
    update: bool,
    access: &Access,
    on_progress: OnProgress<'_>,
) -> Result<TestReport> {
    let cases = discover::scenario_files(paths)?
        .into_iter()
        .map(Case::read)
        .collect::<Result<Vec<_>>>()?;
    let mut payloads: BTreeMap<Request, Arc<Payload>> = BTreeMap::new();
    let mut linters: BTreeMap<&[Request], Vec<Linter>> = BTreeMap::new();
    let (mut leaders, mut followers) = (Vec::new(), Vec::new());
    for (number, case) in cases.iter().enumerate() {
        if linters.contains_key(case.requests.as_slice()) {
            followers.push((number, case));
            continue;
        }
        let new: Vec<Request> = case
            .requests
            .iter()
            .filter(|request| !payloads.contains_key(request))
            .cloned()
            .collect();
        let opened = payload::open(&new, access, on_progress)
            .map_err(|error| error.within(case.path.display()))?;
        payloads.extend(new.into_iter().zip(opened));
        linters.insert(
            &case.requests,
            Linter::for_each(
                &Hop::along(
                    &case
                        .requests
                        .iter()
                        .map(|request| payloads[request].clone())
                        .collect::<Vec<_>>(),
                ),
                RuleSet::V1,
            ),
        );
        leaders.push((number, case));
    }
    // The first scenario on each pair of payloads does the shared work, so that the others need not race for it.
    let run = |&(number, case): &(usize, &Case)| {
        (
            number,
            case.run(&linters[case.requests.as_slice()], update)
                .map_err(|error| case.placed(error)),
        )
    };
    let mut done: BTreeMap<usize, _> = leaders.iter().map(run).collect();
    done.par_extend(followers.par_iter().map(run));

    let done = done.into_values().collect::<Result<Vec<_>>>()?;
    for (case, (_, snapshot)) in cases.iter().zip(&done) {
        snapshot
            .as_ref()
            .map_or(Ok(()), |snapshot| snapshot.write(&case.snapshot_path()))?;
    }
    let warnings: BTreeSet<String> = payloads
        .values()
        .flat_map(|payload| payload.warnings.clone())
        .collect();
    Ok(TestReport::new(
        done.into_iter().map(|(result, _)| result).collect(),
        warnings.into_iter().collect(),
    ))
}

impl Case {
    fn read(path: PathBuf) -> Result<Self> {
        let text = files::read_text(&path, limits::SMALL_FILE)?;
        let scenario: Scenario = versioned::parse(&text, &path.display().to_string())?;
        scenario
            .check()
            .map_err(|error| error.within(path.display()))?;
        let document = yaml::read_stream(&text, "")?.pop().unwrap_or_default();
        let entries = ["matrix", "cluster"]
            .into_iter()
            .flat_map(|part| document[part].entries());
        let lines = entries.map(|entry| {
            (
                entry.key.to_lowercase(),
                yaml::line_at(&text, entry.key_span.range().start),
            )
        });
        let mut case = Self {
            path,
            lines: lines.collect(),
            scenario,
            requests: Vec::new(),
        };
        let names = case
            .scenario
            .payloads
            .iter()
            .map(|name| match case.beside(Path::new(name)) {
                local
                    if local.exists()
                        || !(name.contains(':') || semver::Version::parse(name).is_ok()) =>
                {
                    local.display().to_string()
                }
                _ => name.clone(),
            });
        let overlays = case
            .scenario
            .overlays
            .iter()
            .map(|(tag, folder)| (tag.trim().to_lowercase(), case.beside(folder)));
        case.requests = Request::path(names, overlays.collect());
        Ok(case)
    }

    /// One spelling for each place, so that scenarios in different folders share a payload.
    fn beside(&self, relative: &Path) -> PathBuf {
        let path = files::folder_of(&self.path).join(relative.to_string_lossy().replace('\\', "/"));
        let real = path.canonicalize().unwrap_or(path);
        let inside = std::env::current_dir()
            .ok()
            .and_then(|here| Some(real.strip_prefix(here).ok()?.to_owned()));
        inside
            .filter(|inside| !inside.as_os_str().is_empty())
            .unwrap_or(real)
    }

    fn all_beside(&self, relative: &[PathBuf]) -> Vec<PathBuf> {
        relative.iter().map(|path| self.beside(path)).collect()
    }

    fn placed(&self, error: Error) -> Error {
        if error
            .message
            .starts_with(&format!("{}:", self.path.display()))
        {
            error
        } else {
            error.within(self.path.display())
        }
    }

    /// What the scenario says of one cluster, with the line of each value.
    fn description(&self, flags: &Flags) -> Result<Description> {
        let source = |flag: &str| {
            let line = self
                .lines
                .iter()
                .find(|(key, _)| *key == flag.replace('-', ""))
                .map_or(1, |(_, line)| *line);
            format!("{}:{line}", self.path.display())
        };
        let files = self.all_beside(&flags.files);
        Ok(Description::of_flags(flags, &source).or(cluster::read(&inputs(&files))?))
    }

    fn config(&self) -> Result<LintPolicy> {
        self.scenario.config.as_ref().map_or_else(
            || Ok(LintPolicy::default()),
            |path| LintPolicy::read(&self.beside(path)),
        )
    }

    fn snapshot_path(&self) -> PathBuf {
        self.path.with_extension("snap")
    }

    /// The result, and the snapshot if it is to be written.
    fn run(&self, linters: &[Linter], update: bool) -> Result<(ScenarioResult, Option<Snapshot>)> {
        let clusters = self.scenario.clusters()?;
        let run = |(label, flags): &(String, Flags)| match &self.scenario.bundle {
            Some(bundle) => self.bundle(bundle),
            None => self.cluster(linters, label, flags),
        };
        let first = clusters.iter().take(1).map(run).collect::<Vec<_>>();
        let rest: Vec<_> = clusters.par_iter().skip(1).map(run).collect();
        let (mut failures, mut parts) = (Vec::new(), Vec::new());
        for (outcome, (label, _)) in first.into_iter().chain(rest).zip(&clusters) {
            let outcome = outcome?;
            let labelled = |failure: Failure| Failure {
                message: format!("{label}: {}", failure.message),
                ..failure
            };
            failures.extend(outcome.failures.into_iter().map(|failure| {
                if label.is_empty() {
                    failure
                } else {
                    labelled(failure)
                }
            }));
            parts.push(outcome.snapshot);
        }
        let snapshot = Snapshot::of(parts);
        let stale = if self.scenario.snapshot {
            snapshot.compare(&self.snapshot_path())?
        } else {
            None
        };
        let snapshot_updated = update && stale.is_some();
        failures.extend(stale.filter(|_| !update));
        let (name, path) = (
            self.path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            self.path.display().to_string(),
        );
        let result = ScenarioResult {
            name,
            path,
            passed: failures.is_empty(),
            clusters: clusters.len(),
            snapshot_updated,
            failures,
        };
        Ok((result, snapshot_updated.then_some(snapshot)))
    }

    fn bundle(&self, path: &Path) -> Result<Outcome> {
        let (scenario, path) = (&self.scenario, self.beside(path));
        let bundle = Bundle::read(Input::Path(&path))?
            .ok_or_else(|| Error::at(path.display(), "found no ClusterServiceVersion"))?;
        let olm = Olm::of(scenario.release.as_deref())?;
        let report = command::webhooks::of_bundle(
            &bundle,
            &olm,
            scenario.cert_dir.as_deref(),
            &self.config()?,
            RuleSet::V1,
        );
        let mut snapshot = Snapshot::default();
        snapshot.webhooks(&report);
        snapshot.findings(&report.findings);
        let failures = scenario
            .expect
            .webhooks(&report)
            .into_iter()
            .chain(scenario.expect.findings(&report.findings));
        Ok(Outcome {
            failures: failures.collect(),
            snapshot,
        })
    }

    fn cluster(&self, linters: &[Linter], label: &str, flags: &Flags) -> Result<Outcome> {
        let (scenario, expect) = (&self.scenario, &self.scenario.expect);
        let (description, config) = (self.description(flags)?, self.config()?);
        let hops: Vec<_> = linters.iter().map(|linter| linter.hop.clone()).collect();
        let journey = Journey::new(&hops, &description)?;
        let report = command::diff::diff(&journey, linters, &config, &Filter::default())?;
        let mut failures = expect.update(&report, &journey);
        failures.extend(expect.findings(&report.findings.shown));
        let mut snapshot = Snapshot::default();
        if scenario.snapshot {
            snapshot.cluster(label);
            snapshot.update(&report, &linters[linters.len() - 1].comparer);
        }
        if !scenario.live.is_empty() {
            let (live, target) = (
                self.all_beside(&scenario.live),
                &journey.arrived().loaded.payload,
            );
            let owners = Owners::read(&self.all_beside(&scenario.owners), &target.version)?;
            let dump = Dump::read(&inputs(&live), target, &owners)?;
            let dumped =
                Journey::new(&hops, &description.or(dump.cluster(&inputs(&live), flags)?))?;
            let drift = command::drift::drift(&dumped, &dump, &owners);
            failures.extend(expect.drift(&drift));
            snapshot.drifts(drift.edits());
        }
        if !expect.reachable.is_empty() {
            failures.extend(expect.webhooks(&command::webhooks::of_payload(
                &journey,
                scenario.cert_dir.as_deref(),
                &config,
            )?));
        }
        Ok(Outcome { failures, snapshot })
    }
}

fn inputs(paths: &[PathBuf]) -> Vec<Input<'_>> {
    paths.iter().map(|path| Input::Path(path)).collect()
}
