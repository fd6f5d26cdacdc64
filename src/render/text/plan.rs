use super::Page;
use super::page::{BAD, DIM, PLAIN};
use crate::command::plan::{PlanReport, TaskReport};
use crate::common::words;
use crate::model::cvo::{Mode, Outcome};

pub fn write(report: &PlanReport, page: &mut Page) {
    if let Some(standing) = &report.standing {
        page.heading("The cluster says", "");
        standing
            .message
            .lines()
            .for_each(|line| page.wrapped("  ", line));
        if let Some(done) = standing.done {
            page.styled_line(
                DIM,
                format_args!("  {done} is a sum over parallel chains, not the number of a task."),
            );
        }
        for wait in &standing.waiting_on {
            page.heading(
                format_args!("Waiting on {}", wait.id.short()),
                format_args!(", task {}", wait.index),
            );
            wait.reasons
                .iter()
                .for_each(|reason| page.wrapped("  ", reason));
        }
    }
    page.findings(&report.findings, 0);
    let width = report
        .tasks()
        .map(|task| task.group_name().chars().count())
        .max()
        .unwrap_or_default()
        .min(60);
    for (number, stage) in report.stages.iter().enumerate() {
        let shape = match stage.chains.as_slice() {
            [only] if only.tasks.iter().any(|task| task.barrier) => {
                "a Job, which is a barrier".into()
            }
            [_] => "one chain".into(),
            all => format!("{} chains in parallel", all.len()),
        };
        page.heading(
            format_args!("Stage {}", number + 1),
            format_args!(": {shape}"),
        );
        for (position, tasks) in stage
            .chains
            .iter()
            .flat_map(|chain| chain.groups().enumerate())
        {
            let has = |outcome| tasks.iter().any(|task| task.outcome == outcome);
            let style = if has(Outcome::Failed) {
                BAD
            } else if has(Outcome::Applied) {
                PLAIN
            } else {
                DIM
            };
            let (mark, name) = (if position == 0 { "-" } else { "↓" }, tasks[0].group_name());
            let line = format!(
                "  {mark} {name:width$}  {:>9}  {}",
                numbers(tasks),
                outcomes(tasks, report.standing.is_some())
            );
            page.styled_line(style, line.trim_end());
            for task in tasks
                .iter()
                .filter(|_| page.look.verbose)
                .collect::<Vec<_>>()
            {
                let notes = [
                    task.tombstone.then_some("tombstone"),
                    task.reason.as_deref(),
                ]
                .into_iter()
                .flatten();
                let notes: String = notes.map(|note| format!(" ({note})")).collect();
                page.line(format_args!(
                    "    {:>5}  {:7}  {}{notes}",
                    task.index,
                    task.outcome.name(),
                    task.id.qualified()
                ));
            }
        }
    }
    page.gap();
    let limit = report
        .most_parallel_chains
        .map(|most| format!(", {most} chains at a time at most"))
        .unwrap_or_default();
    let shuffled = if report.mode == Mode::Reconcile {
        ", in shuffled order"
    } else {
        ""
    };
    page.styled_line(
        DIM,
        format_args!("A stage starts when all of the one before has succeeded{limit}{shuffled}."),
    );
    page.cluster(&report.head);
}

/// `12-40`
pub fn numbers(tasks: &[TaskReport]) -> String {
    match tasks {
        [first, .., last] => format!("{}-{}", first.index, last.index),
        _ => words::joined(tasks.iter().map(|task| task.index), ""),
    }
}

/// What is not simply applied.
pub fn outcomes(tasks: &[TaskReport], is_stuck: bool) -> String {
    let (fails, blocked) = if is_stuck {
        ("waits on", "held up")
    } else {
        ("fails at", "blocked")
    };
    let failed = tasks
        .iter()
        .filter(|task| task.outcome == Outcome::Failed)
        .map(|task| format!("{fails} {}", task.id.short()));
    let counted = [(Outcome::Skipped, "skipped"), (Outcome::Blocked, blocked)]
        .into_iter()
        .filter_map(|(outcome, word)| {
            match tasks.iter().filter(|task| task.outcome == outcome).count() {
                0 => None,
                all if all == tasks.len() => Some(word.to_owned()),
                some => Some(format!("{some} {word}")),
            }
        });
    words::joined(failed.chain(counted), ", ")
}
