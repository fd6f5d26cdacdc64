//! A component's ClusterOperator, which holds the update until the component's new pods run.

use crate::common::resource::kind;
use crate::model::cvo::{Loaded, Task};

pub fn cluster_operators(loaded: &Loaded) -> impl Iterator<Item = &Task> {
    loaded
        .live()
        .filter(|task| task.id.is(kind::CLUSTER_OPERATOR))
}

/// The task after which a workload's outgoing pods are gone: its component's ClusterOperator, or else itself.
pub fn replaced_after<'a>(outgoing: &Task, target: &'a Loaded) -> Option<&'a Task> {
    let successor = target.find(&outgoing.id);
    let component = successor.unwrap_or(outgoing).file.component();
    cluster_operators(target)
        .find(|operator| operator.file.component() == component)
        .or(successor)
}
