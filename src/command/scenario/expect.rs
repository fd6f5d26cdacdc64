//! Holds a scenario's expectations against its reports.

use super::file::{Expect, ExpectedDrift, ExpectedFinding};
use crate::analysis::drift::Drift;
use crate::analysis::lint::Finding;
use crate::command::Journey;
use crate::command::diff::DiffReport;
use crate::command::drift::DriftReport;
use crate::command::test::Failure;
use crate::command::webhooks::WebhooksReport;
use crate::common::release::Capability;
use crate::common::resource::ResourceId;
use crate::common::words;
use crate::model::cvo::{Cause, Running};

/// Two lists must pair off. Each side comes with how it is shown.
fn exactly<E, F>(
    what: &str,
    expected: &[(E, String)],
    found: &[(F, String)],
    pairs: impl Fn(&E, &F) -> bool,
) -> Option<Failure> {
    let missing = expected
        .iter()
        .filter(|(one, _)| !found.iter().any(|(other, _)| pairs(one, other)));
    let surplus = found
        .iter()
        .filter(|(other, _)| !expected.iter().any(|(one, _)| pairs(one, other)));
    let difference: Vec<String> = missing
        .map(|(_, line)| format!("- {line}"))
        .chain(surplus.map(|(_, line)| format!("+ {line}")))
        .collect();
    (!difference.is_empty()).then(|| Failure {
        message: format!("{what} differ (- expected, + found)"),
        difference,
    })
}

impl ExpectedFinding {
    fn matches(&self, finding: &Finding) -> bool {
        self.rule
            .as_ref()
            .is_none_or(|rule| rule.0 == finding.rule.name)
            && self
                .level
                .as_ref()
                .is_none_or(|level| level.0 == finding.level)
            && self
                .resource
                .as_ref()
                .is_none_or(|typed| finding.id.as_ref().is_some_and(|id| id.answers_to(typed)))
    }

    fn describe(&self) -> String {
        let level = self
            .level
            .as_ref()
            .map_or("finding", |level| level.0.name());
        let rule = self.rule.as_ref().map(|rule| format!(" of {}", rule.0));
        format!(
            "{level}{}{}",
            rule.unwrap_or_default(),
            self.resource
                .as_ref()
                .map(|typed| format!(" on {typed}"))
                .unwrap_or_default()
        )
    }
}

impl Expect {
    pub fn findings(&self, findings: &[Finding]) -> Vec<Failure> {
        let show = |f: &Finding| format!("+ {}[{}]: {} ({})", f.level, f.rule, f.message, f.place);
        let missing = self
            .findings
            .iter()
            .filter(|wanted| !findings.iter().any(|finding| wanted.0.matches(finding)))
            .map(|wanted| {
                let of_rule = findings.iter().filter(|finding| {
                    wanted
                        .0
                        .rule
                        .as_ref()
                        .is_some_and(|rule| rule.0 == finding.rule.name)
                });
                Failure {
                    message: format!("found no {}", wanted.0.describe()),
                    difference: of_rule.map(show).collect(),
                }
            });
        let surplus = self.no_findings.iter().filter_map(|unwanted| {
            let difference: Vec<String> = findings
                .iter()
                .filter(|finding| unwanted.0.matches(finding))
                .map(show)
                .collect();
            (!difference.is_empty()).then(|| Failure {
                message: format!("expected no {}", unwanted.0.describe()),
                difference,
            })
        });
        missing.chain(surplus).collect()
    }

    pub fn update(&self, report: &DiffReport, journey: &Journey) -> Vec<Failure> {
        let (states, arrived) = (journey.states(), journey.arrived());
        let ids = || {
            states
                .iter()
                .flat_map(|state| &state.loaded.reading.manifests)
                .map(|manifest| &manifest.id)
        };
        // A misspelt resource would match no finding, and so pass for ever.
        let named = self
            .no_findings
            .iter()
            .filter_map(|unwanted| unwanted.0.resource.as_deref());
        let unknown = named.filter(|typed| !ids().any(|id| id.answers_to(typed)));
        let mut failures: Vec<Failure> = unknown
            .filter_map(|typed| Some(resolve(typed, ids()).err()?.into()))
            .collect();
        if let Some(expected) = &self.gained {
            let cause = |gain: &super::file::ExpectedGain| {
                gain.cause
                    .as_ref()
                    .map(|cause| format!(" ({})", cause.0))
                    .unwrap_or_default()
            };
            let expected: Vec<_> = expected
                .iter()
                .map(|gain| (&gain.0, format!("{}{}", gain.0.capability, cause(&gain.0))))
                .collect();
            failures.extend(exactly(
                "the capabilities gained",
                &expected,
                &gained(report),
                |one, (name, found)| {
                    one.capability.trim().eq_ignore_ascii_case(name)
                        && one.cause.as_ref().is_none_or(|cause| cause.0 == *found)
                },
            ));
        }
        for (typed, wanted) in &self.resources {
            let found: Vec<_> = report
                .resources
                .iter()
                .filter(|resource| resource.id.answers_to(typed))
                .map(|resource| resource.change)
                .collect();
            if !found.contains(&wanted.0) {
                let instead = found
                    .first()
                    .map_or("is not among the changes".into(), |change| {
                        format!("is {}", change.name())
                    });
                failures.push(
                    format!(
                        "expected {typed} to be {}, and it {instead}",
                        wanted.0.name()
                    )
                    .into(),
                );
            }
        }
        let pairs = self.order.iter().flat_map(|list| list.windows(2));
        failures.extend(
            pairs
                .filter_map(|pair| precedes(&pair[0], &pair[1], arrived).err())
                .map(Failure::from),
        );
        failures
    }

    pub fn drift(&self, report: &DriftReport) -> Option<Failure> {
        let expected = self.drifts.as_ref()?.iter().map(|edit| {
            let trigger = edit.trigger.as_ref().map(|trigger| trigger.0.name());
            (
                edit,
                words::joined(
                    [
                        Some(edit.outcome.0.name()),
                        trigger,
                        Some(&edit.resource),
                        edit.path.as_deref(),
                    ]
                    .into_iter()
                    .flatten(),
                    " ",
                ),
            )
        });
        let found = report
            .edits()
            .map(|edit| (edit, super::snapshot::drift_line(edit)));
        let pairs = |one: &&ExpectedDrift, edit: &&Drift| {
            edit.id.answers_to(&one.resource)
                && one.outcome.0 == edit.outcome
                && one
                    .path
                    .as_ref()
                    .is_none_or(|path| *path == edit.edit.path.to_string())
                && one
                    .trigger
                    .as_ref()
                    .is_none_or(|trigger| Some(trigger.0) == edit.trigger)
        };
        exactly(
            "the edits",
            &expected.collect::<Vec<_>>(),
            &found.collect::<Vec<_>>(),
            pairs,
        )
    }

    pub fn webhooks(&self, report: &WebhooksReport) -> Vec<Failure> {
        let phase = self
            .phase
            .as_ref()
            .zip(report.phase)
            .filter(|(wanted, found)| wanted.0 != *found);
        let phase = phase.map(|(wanted, found)| {
            format!("expected the phase {:?}, and it is {found:?}", wanted.0)
        });
        let reachable = self.reachable.iter().filter_map(|(name, &wanted)| {
            match report.webhooks.iter().find(|wiring| wiring.name == *name) {
                None => Some(format!("there is no webhook {name}")),
                Some(wiring) if wiring.reachable == wanted => None,
                Some(_) if !wanted => Some(format!(
                    "expected {name} to be unreachable, and it is reachable"
                )),
                Some(wiring) => Some(format!(
                    "expected {name} to be reachable: {}",
                    wiring.links.last().map_or("", |link| &link.detail)
                )),
            }
        });
        phase
            .into_iter()
            .chain(reachable)
            .map(Failure::from)
            .collect()
    }
}

/// The default cluster can gain nothing, so without a described one this is what any cluster can gain.
fn gained(report: &DiffReport) -> Vec<((&Capability, Cause), String)> {
    let gains = report
        .capabilities
        .gained
        .iter()
        .filter(|gain| gain.implicit && report.described);
    let exposures = report.exposures.iter().filter(|_| !report.described);
    let all = gains
        .map(|one| (&one.capability, one.cause, &one.resources))
        .chain(exposures.map(|one| (&one.capability, one.cause, &one.resources)));
    all.map(|(name, cause, resources)| {
        let through = resources
            .first()
            .map(|first| format!(", through {} at {}", first.id.short(), first.wanting));
        (
            (name, cause),
            format!("{name} ({cause}){}", through.unwrap_or_default()),
        )
    })
    .collect()
}

fn resolve<'a>(
    typed: &str,
    known: impl Iterator<Item = &'a ResourceId>,
) -> Result<ResourceId, String> {
    ResourceId::resolve(typed, known)
        .map_err(|error| words::joined([error.message].into_iter().chain(error.help), "; "))
}

fn precedes(first: &str, second: &str, arrived: Running<'_>) -> Result<(), String> {
    let loaded = arrived.loaded;
    let task = |typed: &str| {
        let id = resolve(typed, loaded.tasks.iter().map(|task| &task.id))?;
        loaded
            .with_id(&id)
            .find(|task| arrived.applies(task))
            .ok_or_else(|| format!("{typed} is skipped, so it has no order"))
    };
    let (a, b) = (task(first)?, task(second)?);
    let instead = if loaded.precedes(b, a) {
        "follows it"
    } else {
        "runs in parallel with it"
    };
    if loaded.precedes(a, b) {
        Ok(())
    } else {
        Err(format!(
            "expected {first} to precede {second}, and it {instead} ({}, {})",
            a.file.name, b.file.name
        ))
    }
}
