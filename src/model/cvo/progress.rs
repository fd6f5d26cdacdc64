//! What becomes of each task when some fail.

use super::{Running, Task, TaskGraph};

/// The outcome says what became of one task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Applied,
    Skipped,
    Failed,
    Blocked,
}

impl Outcome {
    /// Gives the word that reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Applied => "applied",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
            Self::Blocked => "blocked",
        }
    }
}

/// Gives the outcome of each task. A failed task blocks the rest of its chain and all later
/// stages, while its sibling chains finish. A task that is skipped anyway is never blocked.
pub fn outcomes(
    running: Running<'_>,
    graph: &TaskGraph,
    fails: impl Fn(&Task) -> bool,
) -> Vec<Outcome> {
    let tasks = &running.loaded.tasks;
    let mut outcomes = vec![Outcome::Skipped; tasks.len()];
    for task in tasks.iter().filter(|task| running.applies(task)) {
        outcomes[task.index] = Outcome::Applied;
    }
    for task in tasks {
        if outcomes[task.index] != Outcome::Applied || !fails(task) {
            continue;
        }
        outcomes[task.index] = Outcome::Failed;
        for behind in graph.behind(task.index) {
            if outcomes[behind] == Outcome::Applied {
                outcomes[behind] = Outcome::Blocked;
            }
        }
    }
    outcomes
}
