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
pub fn outcomes(running: Running<'_>, graph: &TaskGraph, fails: impl Fn(&Task) -> bool) -> Vec<Outcome> {
    let tasks = &running.loaded.tasks;
    let mut outcomes = vec![Outcome::Applied; tasks.len()];
    for task in tasks {
        if outcomes[task.index] == Outcome::Blocked {
            continue;
        }
        if !running.applies(task) {
            outcomes[task.index] = Outcome::Skipped;
        } else if fails(task) {
            outcomes[task.index] = Outcome::Failed;
            graph.behind(task.index).for_each(|behind| outcomes[behind] = Outcome::Blocked);
        }
    }
    outcomes
}

impl Outcome {
    pub fn name(self) -> &'static str {
        ["applied", "skipped", "failed", "blocked"][self as usize]
    }
}
