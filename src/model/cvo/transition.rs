//! An update takes two operators.

use super::{Cause, Loaded, Task};
use crate::common::release::{Capabilities, Capability, Minor};
use crate::common::{Memo, Result};
use crate::input::cluster::Configuration;
use crate::input::payload::{Payload, Refusal};
use std::sync::Arc;

/// An update from one payload to another, for any cluster.
pub struct Hop {
    pub from: Arc<Payload>,
    pub to: Arc<Payload>,
    transitions: Memo<Configuration, Result<Arc<Transition>>>,
}

impl Hop {
    pub fn new(from: &Arc<Payload>, to: &Arc<Payload>) -> Self {
        Self {
            from: from.clone(),
            to: to.clone(),
            transitions: Memo::default(),
        }
    }

    pub fn transition(&self, configuration: &Configuration) -> Result<Arc<Transition>> {
        self.transitions.get(configuration, || {
            Transition::new(self, configuration).map(Arc::new)
        })
    }

    pub fn changes_minor(&self) -> bool {
        Minor::of(&self.from.version) != Minor::of(&self.to.version)
    }
}

impl std::fmt::Display for Hop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} → {}", self.from.version, self.to.version)
    }
}

/// A hop in one configuration, for any capabilities.
pub struct Transition {
    pub before: Arc<Loaded>,
    /// The target as the outgoing operator loads it.
    pub preview: Result<Arc<Loaded>, Arc<Refusal>>,
    pub after: Arc<Loaded>,
    pub triggers: Vec<Trigger>,
    pub forced: Capabilities,
}

/// Where `applied` is on a cluster, `wanting` has the same id and so turns `capability` on.
#[derive(Clone)]
pub struct Trigger {
    pub capability: Capability,
    pub cause: Cause,
    pub applied: Task,
    pub wanting: Task,
}

impl Trigger {
    pub fn requires(&self) -> &Capabilities {
        &self.applied.steering.capabilities
    }
}

impl Transition {
    fn new(hop: &Hop, configuration: &Configuration) -> Result<Self> {
        let before = Arc::new(Loaded::own(&hop.from, configuration)?);
        let (preview, after) = if Arc::ptr_eq(&hop.from, &hop.to) {
            (Ok(before.clone()), before.clone())
        } else {
            (
                Loaded::by(before.operator.clone(), &hop.to).map(Arc::new),
                Arc::new(Loaded::own(&hop.to, configuration)?),
            )
        };
        // A refused update is still simulated, with the only reading of the target that there is.
        let triggers = triggers(&before, preview.as_ref().unwrap_or(&after));
        let forced = hop
            .from
            .release
            .forced_on_update_to(Minor::of(&hop.to.version));
        Ok(Self {
            before,
            preview,
            after,
            triggers,
            forced,
        })
    }
}

fn triggers(before: &Loaded, target: &Loaded) -> Vec<Trigger> {
    let mut triggers = Vec::new();
    for wanting in target
        .tasks
        .iter()
        .filter(|task| !before.needs(task).is_empty())
    {
        for applied in before.with_id(&wanting.id) {
            for capability in before.needs(wanting).difference(before.needs(applied)) {
                let has = |task: &Task| task.steering.capabilities.contains(capability);
                let knows =
                    |loaded: &Loaded| loaded.payload.release.capabilities.contains(capability);
                let cause = if !knows(before) && knows(target) {
                    Cause::CarveOut
                } else if before.with_id(&wanting.id).any(has)
                    || !target.with_id(&wanting.id).all(has)
                {
                    Cause::Overlap
                } else {
                    Cause::AnnotationAdded
                };
                let (capability, applied, wanting) =
                    (capability.clone(), applied.clone(), wanting.clone());
                triggers.push(Trigger {
                    capability,
                    cause,
                    applied,
                    wanting,
                });
            }
        }
    }
    triggers
}
