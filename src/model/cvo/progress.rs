//! What becomes of each task when some fail.

use super::{Running, Task, TaskGraph};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Applied,
    Skipped,
    Failed,
    Blocked,
}

/// A failed task blocks the rest of its chain and all later stages; its sibling chains finish.
/// A task that would be skipped anyway is not counted as blocked.
pub fn outcomes(
    running: Running<'_>,
    graph: &TaskGraph,
    fails: impl Fn(&Task) -> bool,
) -> Vec<Outcome> {
    let tasks = &running.loaded.tasks;
    let unhindered = |task| {
        if running.applies(task) {
            Outcome::Applied
        } else {
            Outcome::Skipped
        }
    };
    let mut outcomes: Vec<Outcome> = tasks.iter().map(unhindered).collect();
    for task in tasks {
        if outcomes[task.index] == Outcome::Applied && fails(task) {
            outcomes[task.index] = Outcome::Failed;
            for behind in graph
                .behind(task.index)
                .filter(|&behind| running.applies(&tasks[behind]))
            {
                outcomes[behind] = Outcome::Blocked;
            }
        }
    }
    outcomes
}

impl Outcome {
    pub fn name(self) -> &'static str {
        ["applied", "skipped", "failed", "blocked"][self as usize]
    }
}
