//! Where an update that is under way stands, from what the cluster reports.

use super::{Running, Task, TaskGraph};
use crate::common::resource::{ResourceId, kind};
use crate::input::cluster::{OperatorStatus, StatusCondition, UpdateStatus};
use regex_lite::Regex;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    /// The cluster's own words.
    pub message: String,
    /// False if the operator did not accept the release.
    pub has_begun: bool,
    /// A count, not a position: it sums parallel chains, and restarts on each pass.
    pub done: Option<usize>,
    pub total: Option<usize>,
    pub waiting_on: Vec<Wait>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Wait {
    pub id: ResourceId,
    /// The task's number, from 1.
    pub index: usize,
    pub reasons: Vec<String>,
}

fn captures<'t>(pattern: &str, text: &'t str) -> Vec<regex_lite::Captures<'t>> {
    Regex::new(pattern)
        .map(|regex| regex.captures_iter(text).collect())
        .unwrap_or_default()
}

impl Standing {
    pub fn locate(status: &UpdateStatus, running: Running<'_>, graph: &TaskGraph) -> Self {
        let said = |kind, holds| {
            StatusCondition::find(&status.conditions, kind).filter(|c| c.holds == Some(holds))
        };
        if let Some(refused) = said("ReleaseAccepted", false).filter(|_| !status.has_begun) {
            return Self {
                message: format!("{}: {}", refused.reason, refused.message),
                ..Self::default()
            };
        }
        let messages = [said("Progressing", true), said("Failing", true)]
            .into_iter()
            .flatten();
        let message = messages
            .map(|condition| condition.message.as_str())
            .collect::<Vec<_>>()
            .join("\n");
        let counts = captures(r"(\d+) of (\d+) done", &message);
        let number = |group: usize| counts.first().and_then(|found| found[group].parse().ok());
        let failures = captures(
            r#"Could not update (\w+) "(?:([^"/]*)/)?([^"]*)" \((\d+) of (\d+)\)[^\n]*"#,
            &message,
        );

        let mut waits: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        let applied = || {
            running
                .loaded
                .tasks
                .iter()
                .filter(|task| running.applies(task))
        };
        for found in &failures {
            let namespace = found.get(2).map_or("", |namespace| namespace.as_str());
            let is_named = |t: &&Task| {
                t.id.has_kind(&found[1]) && t.id.namespace == namespace && t.id.name == found[3]
            };
            let by_number = |task: &&Task| found[4].parse() == Ok(task.index + 1);
            let task = applied()
                .filter(is_named)
                .max_by_key(by_number)
                .or_else(|| applied().find(by_number));
            waits.extend(task.map(|task| (task.index, vec![found[0].to_owned()])));
        }
        let operators = || {
            applied().filter(|task| {
                task.id.is(kind::CLUSTER_OPERATOR) && !running.loaded.is_tombstone(task)
            })
        };
        let objections = |task: &Task| {
            status
                .operators
                .get(task.id.name.as_str())
                .map(|live| objections(task, live))
        };
        let named = named_operators(&message);
        for task in operators().filter(|task| named.contains(&task.id.name.as_str())) {
            let reasons = objections(task).filter(|reasons| !reasons.is_empty());
            waits.insert(
                task.index,
                reasons.unwrap_or_else(|| vec!["the ClusterVersion's status names it".into()]),
            );
        }
        // The message may name nothing, and never all. In its stage, or else the first that has one, so does each
        // ClusterOperator that is not ready.
        let unready = || {
            operators().filter_map(|task| {
                Some((task.index, objections(task).filter(|all| !all.is_empty())?))
            })
        };
        let stage = waits
            .keys()
            .next()
            .copied()
            .or_else(|| Some(unready().next()?.0))
            .map(|task| graph.stage_of(task));
        for (index, reasons) in unready().filter(|(index, _)| Some(graph.stage_of(*index)) == stage)
        {
            if !waits.keys().any(|&other| graph.share_chain(other, index)) {
                waits.insert(index, reasons);
            }
        }
        let wait = |(index, reasons): (usize, _)| Wait {
            id: running.loaded.tasks[index].id.clone(),
            index: index + 1,
            reasons,
        };
        let (done, total) = (
            number(1),
            number(2).or_else(|| failures.first()?[5].parse().ok()),
        );
        Self {
            has_begun: true,
            done,
            total,
            waiting_on: waits.into_iter().map(wait).collect(),
            message: message.clone(),
        }
    }
}

fn named_operators(message: &str) -> Vec<&str> {
    const BEFORE_NAMES: &str = r"waiting on|minutes on|these operators:|[Cc]luster operators?";
    let lists = captures(
        &format!(r"(?:{BEFORE_NAMES}) ([a-z0-9-]+(?:, [a-z0-9-]+)*)"),
        message,
    );
    lists
        .iter()
        .filter_map(|found| found.get(1))
        .flat_map(|names| names.as_str().split(", "))
        .collect()
}

/// Why the operator's health check fails for a ClusterOperator.
fn objections(task: &Task, live: &OperatorStatus) -> Vec<String> {
    let mut objections = Vec::new();
    for (kind, wanted, problem) in [
        ("Available", true, "not available"),
        ("Degraded", false, "degraded"),
    ] {
        match StatusCondition::find(&live.conditions, kind) {
            Some(condition) if condition.holds == Some(wanted) => {}
            Some(condition) => objections.push(format!(
                "it is {problem}: {} ({})",
                condition.message, condition.reason
            )),
            None => objections.push(format!("it reports no {kind} condition")),
        }
    }
    // The release's own version tells of progress; an operand's says the same at greater length.
    let versions = task.object.at("status.versions").items().iter();
    let mut pairs = versions.map(|wanted| {
        (
            wanted,
            &live.versions.find("name", wanted["name"].text())["version"],
        )
    });
    if let Some((wanted, reported)) =
        pairs.find(|(wanted, reported)| wanted["version"] != **reported)
    {
        let reported = reported.non_empty_text().unwrap_or("no version");
        objections.push(format!(
            "it reports {reported} for `{}`, not yet {}",
            wanted["name"], wanted["version"]
        ));
        let progressing = StatusCondition::find(&live.conditions, "Progressing")
            .filter(|c| c.holds == Some(true));
        objections.extend(
            progressing.map(|condition| format!("it is progressing: {}", condition.message)),
        );
    }
    objections
}
