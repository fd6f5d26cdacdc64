//! A payload once an operator has loaded it: its tasks, and which of them a cluster applies.

use super::selection::{Dropped, Operator};
use super::{Mode, TaskGraph};
use crate::common::release::{Behaviour, Capabilities, kubernetes};
use crate::common::resource::{ResourceId, kind};
use crate::common::yaml::Value;
use crate::common::{Result, words};
use crate::input::cluster::{Cluster, Configuration};
use crate::input::payload::{Manifest, Payload, Reading, Refusal, object};
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

static NO_CAPABILITIES: Capabilities = Capabilities::new();

#[derive(Clone)]
pub struct Task {
    /// From 0; a cluster shows one more.
    pub index: usize,
    /// No other manifest of the payload has its id, which spares most tasks a search.
    pub is_unique: bool,
    pub manifest: Arc<Manifest>,
}

impl Deref for Task {
    type Target = Manifest;

    fn deref(&self) -> &Manifest {
        &self.manifest
    }
}

pub struct Loaded {
    pub payload: Arc<Payload>,
    pub operator: Operator,
    pub reading: Arc<Reading>,
    pub tasks: Vec<Task>,
    pub known: Capabilities,
    pub gated_off: Capabilities,
    pub always_enabled: Capabilities,
    /// The task of each manifest in `reading`.
    task_of: Vec<Option<usize>>,
    /// What is asked of each task most often.
    states: Vec<State>,
    update_order: OnceLock<TaskGraph>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Live,
    Tombstone,
    NeedsUnknownCapability,
}

impl Loaded {
    /// As its own operator loads it.
    pub fn own(payload: &Arc<Payload>, configuration: &Configuration) -> Result<Self> {
        Self::by(Operator::of(payload, configuration)?, payload).map_err(|refusal| refusal.error())
    }

    pub fn by(operator: Operator, payload: &Arc<Payload>) -> Result<Self, Arc<Refusal>> {
        let reading = payload.read_by(&operator.release, &operator.configuration.profile)?;
        let mut tasks = Vec::with_capacity(reading.manifests.len());
        let mut admit = |(manifest, &is_unique): (&Arc<Manifest>, &bool)| {
            operator.admits(manifest, payload.version.major).ok()?;
            tasks.push(Task {
                index: tasks.len(),
                is_unique,
                manifest: manifest.clone(),
            });
            Some(tasks.len() - 1)
        };
        let task_of = reading
            .manifests
            .iter()
            .zip(&reading.unique)
            .map(&mut admit)
            .collect();
        let gated_off = operator.release.gated_off(&operator.gates);
        let known = &operator.release.capabilities - &gated_off;
        let (payload, (always_enabled, states, update_order)) =
            (payload.clone(), Default::default());
        let loaded = Self {
            payload,
            operator,
            reading,
            tasks,
            known,
            gated_off,
            always_enabled,
            task_of,
            states,
            update_order,
        };
        let states = loaded
            .tasks
            .iter()
            .map(|task| loaded.state_of(task))
            .collect();
        Ok(Self {
            always_enabled: loaded.find_always_enabled(),
            states,
            ..loaded
        })
    }

    fn state_of(&self, task: &Task) -> State {
        match self.needs(task).is_subset(&self.known) {
            true if self.is_tombstone(task) => State::Tombstone,
            true => State::Live,
            false => State::NeedsUnknownCapability,
        }
    }

    /// The operator's own Deployment.
    pub fn deployment_id() -> ResourceId {
        ResourceId::new(
            kind::DEPLOYMENT,
            "openshift-cluster-version",
            "cluster-version-operator",
        )
    }

    fn find_always_enabled(&self) -> Capabilities {
        const FLAG: &str = "--always-enable-capabilities";
        let id = Self::deployment_id();
        if self.reading.positions(&id).is_empty() {
            return self
                .operator
                .release
                .always_enabled(&self.operator.configuration.profile);
        }
        let containers = self
            .with_id(&id)
            .flat_map(|task| task.object.at("spec.template.spec.containers").items());
        let arguments = containers.flat_map(|container| {
            container["command"]
                .texts()
                .chain(container["args"].texts())
        });
        let words: Vec<&str> = arguments
            .flat_map(|argument| argument.splitn(2, '='))
            .collect();
        let lists = words
            .windows(2)
            .filter(|pair| pair[0] == FLAG)
            .flat_map(|pair| pair[1].split(','));
        lists
            .filter(|name| !name.is_empty())
            .map(Into::into)
            .collect()
    }

    pub fn configuration(&self) -> &Configuration {
        &self.operator.configuration
    }

    pub fn does(&self, behaviour: Behaviour) -> bool {
        self.operator.release.does(behaviour)
    }

    pub fn with_id(&self, id: &ResourceId) -> impl DoubleEndedIterator<Item = &Task> + use<'_> {
        self.reading
            .positions(id)
            .iter()
            .filter_map(|&position| self.task_of[position])
            .map(|index| &self.tasks[index])
    }

    pub fn task_of(&self, manifest: &Manifest) -> Option<&Task> {
        self.with_id(&manifest.id)
            .find(|task| task.address() == manifest.address())
    }

    pub fn dropped<'a>(&'a self, manifest: &'a Manifest) -> Option<Dropped<'a>> {
        self.operator
            .admits(manifest, self.payload.version.major)
            .err()
    }

    /// The capabilities that this operator wants enabled before it applies a manifest.
    pub fn needs<'a>(&self, manifest: &'a Manifest) -> &'a Capabilities {
        if self.does(Behaviour::HasCapabilities) {
            &manifest.steering.capabilities
        } else {
            &NO_CAPABILITIES
        }
    }

    pub fn is_tombstone(&self, manifest: &Manifest) -> bool {
        manifest.steering.is_tombstone() && self.does(Behaviour::HonoursTombstones)
    }

    /// Whether any choice of capabilities gets one of its tasks applied.
    pub fn can_apply(&self, task: &Task) -> bool {
        self.states[task.index] != State::NeedsUnknownCapability
    }

    pub fn is_live(&self, task: &Task) -> bool {
        self.states[task.index] == State::Live
    }

    /// The tasks that put an object on some cluster.
    pub fn live(&self) -> impl Iterator<Item = &Task> {
        self.tasks.iter().filter(|task| self.is_live(task))
    }

    pub fn live_with_id(
        &self,
        id: &ResourceId,
    ) -> impl DoubleEndedIterator<Item = &Task> + use<'_> {
        self.with_id(id).filter(|task| self.is_live(task))
    }

    pub fn tombstones_with_id(&self, id: &ResourceId) -> impl Iterator<Item = &Task> + use<'_> {
        self.with_id(id)
            .filter(|task| self.states[task.index] == State::Tombstone)
    }

    /// The live manifest that has the last word on an id.
    pub fn find(&self, id: &ResourceId) -> Option<&Task> {
        self.live_with_id(id).next_back()
    }

    /// The CRD that defines a resource's kind here.
    pub fn definition_of(&self, id: &ResourceId) -> Option<&Task> {
        self.find(self.reading.definition_of(id)?)
    }

    /// The schema of a custom resource whose CRD is here, or null.
    pub fn schema_of(&self, manifest: &Manifest) -> Value {
        let definition = self.definition_of(&manifest.id);
        definition
            .map(|definition| object::schema(&definition.object, manifest.version()).clone())
            .unwrap_or_default()
    }

    /// By its CRD, or else by what is built in.
    pub fn is_cluster_scoped(&self, id: &ResourceId) -> bool {
        let by_definition = self
            .definition_of(id)
            .map(|definition| definition.object.at("spec.scope").text() == "Cluster");
        by_definition.unwrap_or_else(|| kubernetes::is_cluster_scoped(id))
    }

    pub fn update_order(&self) -> &TaskGraph {
        self.update_order
            .get_or_init(|| TaskGraph::new(&self.tasks, Mode::Update))
    }

    /// Whether an update finishes `first` before it starts `second`.
    pub fn precedes(&self, first: &Task, second: &Task) -> bool {
        self.update_order().precedes(first.index, second.index)
    }
}

/// Why a task keeps its place and does nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Skipped {
    UnknownCapabilities(Capabilities),
    DisabledCapabilities(Capabilities),
    Unmanaged,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |names: &Capabilities| words::all_of(names.iter().map(words::quoted));
        match self {
            Self::UnknownCapabilities(names) => {
                write!(
                    f,
                    "it needs {}, which this operator does not know",
                    list(names)
                )
            }
            Self::DisabledCapabilities(names) => {
                write!(f, "it needs {}, which the cluster lacks", list(names))
            }
            Self::Unmanaged => write!(f, "an override makes it unmanaged"),
        }
    }
}

/// A loaded payload on one cluster.
#[derive(Clone, Copy)]
pub struct Running<'a> {
    pub loaded: &'a Loaded,
    pub enabled: &'a Capabilities,
    pub cluster: &'a Cluster,
}

impl<'a> Running<'a> {
    pub fn skipped(self, task: &Task) -> Option<Skipped> {
        let needs = self.loaded.needs(task);
        if !self.loaded.can_apply(task) {
            Some(Skipped::UnknownCapabilities(needs - &self.loaded.known))
        } else if !needs.is_subset(self.enabled) {
            Some(Skipped::DisabledCapabilities(needs - self.enabled))
        } else {
            self.cluster
                .leaves_unmanaged(&task.id)
                .then_some(Skipped::Unmanaged)
        }
    }

    pub fn applies(self, task: &Task) -> bool {
        self.skipped(task).is_none()
    }

    /// The manifest that the cluster's object comes from: the last that is applied.
    pub fn object(self, id: &ResourceId) -> Option<&'a Task> {
        self.loaded
            .live_with_id(id)
            .rfind(|task| self.applies(task))
    }

    /// One task for each object that the operator keeps on the cluster.
    pub fn objects(self) -> impl Iterator<Item = &'a Task> {
        let is_last = move |task: &Task| {
            self.object(&task.id)
                .is_some_and(|last| last.index == task.index)
        };
        self.loaded.live().filter(move |task| {
            if task.is_unique {
                self.applies(task)
            } else {
                is_last(task)
            }
        })
    }

    pub fn tombstone(self, id: &ResourceId) -> Option<&'a Task> {
        self.loaded
            .tombstones_with_id(id)
            .find(|task| self.applies(task))
    }
}
