use super::{Head, Journey};
use crate::analysis::lint::Finding;
use crate::analysis::lint::{self, LintPolicy, Pipeline, RuleSet};
use crate::common::resource::ResourceId;
use crate::common::{Error, Result, words};
use crate::model::cvo::{self, Mode, Outcome, Running, Standing, Task, TaskGraph};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlanReport {
    #[serde(flatten)]
    pub head: Head,
    pub mode: Mode,
    /// How many chains run at once; null if all do.
    pub most_parallel_chains: Option<usize>,
    /// Where the cluster's update stands, if one is under way. The tasks that it waits on count as failed.
    pub standing: Option<Standing>,
    /// The preconditions that refuse the update.
    pub findings: Vec<Finding>,
    pub stages: Vec<Stage>,
}

#[derive(Serialize, JsonSchema)]
pub struct Stage {
    pub chains: Vec<Chain>,
}

#[derive(Serialize, JsonSchema)]
pub struct Chain {
    pub tasks: Vec<TaskReport>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TaskReport {
    /// From 1, as in the cluster's messages.
    pub index: usize,
    /// The base name.
    pub file: String,
    pub id: ResourceId,
    pub outcome: Outcome,
    /// Null if the file's name gives none.
    pub run_level: Option<String>,
    pub component: String,
    pub tombstone: bool,
    /// A Job, which is a stage of its own.
    pub barrier: bool,
    /// Why it is skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Chain {
    /// The tasks, folded by run level and component.
    pub fn groups(&self) -> impl Iterator<Item = &[TaskReport]> {
        self.tasks
            .chunk_by(|a, b| a.run_level == b.run_level && a.component == b.component)
    }
}

impl TaskReport {
    /// `50 dns`
    pub fn group_name(&self) -> String {
        format!(
            "{} {}",
            self.run_level.as_deref().unwrap_or("--"),
            self.component
        )
    }
}

impl PlanReport {
    pub fn tasks(&self) -> impl Iterator<Item = &TaskReport> {
        self.stages
            .iter()
            .flat_map(|stage| &stage.chains)
            .flat_map(|chain| &chain.tasks)
    }
}

pub(super) fn stages(running: Running<'_>, graph: &TaskGraph, outcomes: &[Outcome]) -> Vec<Stage> {
    let report = |task: &Task| TaskReport {
        index: task.index + 1,
        file: task.file.name.clone(),
        id: task.id.clone(),
        outcome: outcomes[task.index],
        run_level: task
            .file
            .position
            .as_ref()
            .map(|position| position.run_level.clone()),
        component: task.file.component().into(),
        tombstone: running.loaded.is_tombstone(task),
        barrier: task.is_barrier(),
        reason: running.skipped(task).map(|skipped| skipped.to_string()),
    };
    let chain = |range: &std::ops::Range<usize>| Chain {
        tasks: running.loaded.tasks[range.clone()]
            .iter()
            .map(report)
            .collect(),
    };
    graph
        .stages
        .iter()
        .map(|chains| Stage {
            chains: chains.iter().map(chain).collect(),
        })
        .collect()
}

pub fn plan(
    journey: &Journey,
    config: &LintPolicy,
    mode: Mode,
    fail: &[String],
) -> Result<PlanReport> {
    let running = journey.arrived();
    let (loaded, graph) = (running.loaded, TaskGraph::new(&running.loaded.tasks, mode));
    let mut warnings = Vec::new();
    let failing = fail
        .iter()
        .map(|typed| failing_id(typed, running, &mut warnings))
        .collect::<Result<Vec<_>>>()?;
    let status = journey
        .cluster
        .status
        .as_ref()
        .filter(|_| mode == Mode::Update);
    let standing = status.map(|status| Standing::locate(status, running, &graph));
    let waits = standing.iter().flat_map(|standing| &standing.waiting_on);
    let outcomes = cvo::outcomes(running, &graph, |task| {
        failing.contains(&task.id) || waits.clone().any(|wait| wait.index == task.index + 1)
    });

    if let Some(status) = status
        .filter(|status| status.has_begun && status.target != loaded.payload.version.to_string())
    {
        warnings.push(format!(
            "the cluster is updating to {}, and this plan is for {}",
            status.target, loaded.payload.version
        ));
    }
    if let Some(total) = standing
        .as_ref()
        .and_then(|standing| standing.total)
        .filter(|&total| total != outcomes.len())
    {
        warnings.push(format!(
            "the cluster counts {total} tasks and this plan has {}, so the payload or the cluster's settings differ",
            outcomes.len()
        ));
    }
    let number = |outcome| outcomes.iter().filter(|&&other| other == outcome).count();
    let failed = || {
        loaded
            .tasks
            .iter()
            .filter(|task| outcomes[task.index] == Outcome::Failed)
    };
    let failed_names = || {
        words::some_of(
            failed().map(|task| {
                format!(
                    "{} (task {} of {})",
                    task.id.short(),
                    task.index + 1,
                    outcomes.len()
                )
            }),
            3,
        )
    };
    let blocked = words::count(number(Outcome::Blocked), "task");
    let verdict = match &standing {
        Some(standing) if !standing.has_begun => "the update never began".into(),
        Some(_) if failed().next().is_some() => {
            format!(
                "the update waits on {}, which holds up {blocked}",
                failed_names()
            )
        }
        None if failed().next().is_some() => {
            format!(
                "a failure of {} blocks {blocked}; {} finish",
                failed_names(),
                number(Outcome::Applied)
            )
        }
        _ => format!(
            "{} in {}, {} skipped",
            words::count(outcomes.len(), "task"),
            words::count(graph.stages.len(), "stage"),
            number(Outcome::Skipped)
        ),
    };
    let mut head = Head::of(journey, "plan", verdict);
    head.warnings.extend(warnings);
    let findings = if mode == Mode::Update {
        Pipeline::new(config)
            .run(&lint::precondition_findings(journey, 0, RuleSet::NEWEST))
            .shown
    } else {
        Vec::new()
    };
    Ok(PlanReport {
        head,
        mode,
        most_parallel_chains: mode.most_parallel_chains(),
        standing,
        findings,
        stages: stages(running, &graph, &outcomes),
    })
}

fn failing_id(typed: &str, running: Running<'_>, warnings: &mut Vec<String>) -> Result<ResourceId> {
    let loaded = running.loaded;
    let id =
        ResourceId::resolve(typed, loaded.tasks.iter().map(|task| &task.id)).map_err(|error| {
            let mut dropped = loaded
                .reading
                .manifests
                .iter()
                .filter(|manifest| manifest.id.answers_to(typed));
            let why = dropped
                .find_map(|manifest| loaded.dropped(manifest))
                .filter(|_| !loaded.tasks.iter().any(|task| task.id.answers_to(typed)));
            why.map_or(error, |why| {
                Error::new(format!("`{typed}` has no task on this cluster: {why}"))
            })
            .within("--fail")
        })?;
    if !loaded.with_id(&id).any(|task| running.applies(task)) {
        warnings.push(format!(
            "{} is skipped on this cluster, so it cannot fail",
            id.short()
        ));
    }
    Ok(id)
}
