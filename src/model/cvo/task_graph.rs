//! The order of tasks: stages of parallel chains.

use super::Task;
use crate::common::resource::kind;
use crate::input::payload::Position;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Update,
    Install,
    Reconcile,
}

impl Mode {
    /// How many chains run at once, if not all.
    pub fn most_parallel_chains(self) -> Option<usize> {
        match self {
            Self::Update => Some(16),
            Self::Install => None,
            Self::Reconcile => Some(2),
        }
    }
}

/// Consecutive tasks, by index.
type Chain = Range<usize>;

pub struct TaskGraph {
    pub stages: Vec<Vec<Chain>>,
    /// The chains, with an empty one between two stages to keep the edges few.
    graph: DiGraph<Chain, ()>,
    /// The stage and the node of each task.
    places: Vec<(usize, NodeIndex)>,
}

impl TaskGraph {
    pub fn new(tasks: &[Task], mode: Mode) -> Self {
        let segments = tasks.chunk_by(|a, b| !a.is_barrier() && !b.is_barrier());
        let stages: Vec<Vec<Chain>> = match mode {
            Mode::Update => segments.flat_map(update_stages).collect(),
            Mode::Install | Mode::Reconcile => segments.map(components).collect(),
        };
        let (mut graph, mut places) = (DiGraph::new(), Vec::with_capacity(tasks.len()));
        let mut start = graph.add_node(0..0);
        for (stage, chains) in stages.iter().enumerate() {
            let end = graph.add_node(0..0);
            for chain in chains {
                let node = graph.add_node(chain.clone());
                graph.extend_with_edges([(start, node), (node, end)]);
                places.extend(chain.clone().map(|_| (stage, node)));
            }
            start = end;
        }
        Self {
            stages,
            graph,
            places,
        }
    }

    pub fn stage_of(&self, task: usize) -> usize {
        self.places[task].0
    }

    pub fn share_chain(&self, a: usize, b: usize) -> bool {
        self.places[a] == self.places[b]
    }

    pub fn precedes(&self, first: usize, second: usize) -> bool {
        self.stage_of(first) < self.stage_of(second)
            || (self.share_chain(first, second) && first < second)
    }

    /// The tasks that cannot start until this one has succeeded.
    pub fn behind(&self, task: usize) -> impl Iterator<Item = usize> {
        let chains = Dfs::new(&self.graph, self.places[task].1).iter(&self.graph);
        chains
            .flat_map(|node| self.graph[node].clone())
            .filter(move |&other| other > task)
    }
}

impl Task {
    /// A `batch/v1` Job is a stage of its own.
    pub fn is_barrier(&self) -> bool {
        self.id.is(kind::JOB) && self.version() == "v1"
    }
}

/// Runs of tasks whose names parse and agree in some part. A task whose name does not parse is a run alone.
fn runs(tasks: &[Task], agree: fn(&Position, &Position) -> bool) -> impl Iterator<Item = &[Task]> {
    tasks.chunk_by(move |a, b| {
        a.file
            .position
            .as_ref()
            .zip(b.file.position.as_ref())
            .is_some_and(|(a, b)| agree(a, b))
    })
}

fn components(tasks: &[Task]) -> Vec<Chain> {
    runs(tasks, Position::eq)
        .map(|run| run[0].index..run[0].index + run.len())
        .collect()
}

fn update_stages(tasks: &[Task]) -> Vec<Vec<Chain>> {
    let mut stages: Vec<Vec<Chain>> = Vec::new();
    for chains in runs(tasks, |a, b| a.run_level == b.run_level).map(components) {
        match (stages.last_mut().map(Vec::as_mut_slice), chains.as_slice()) {
            (Some([open]), [only]) => open.end = only.end,
            _ => stages.push(chains),
        }
    }
    stages
}
