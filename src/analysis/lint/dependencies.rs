//! What a manifest needs from other manifests.

use crate::common::release::kubernetes;
use crate::common::resource::{ResourceId, kind};
use crate::common::yaml::Span;
use crate::input::payload::{Location, object};
use crate::model::cvo::{Loaded, Task};
use foldhash::HashMap;

pub struct Dependency {
    pub id: ResourceId,
    named: Named,
}

enum Named {
    At(Span),
    /// Looked up only for a finding.
    Under(&'static str),
}

impl Dependency {
    pub fn location(&self, user: &Task) -> Location {
        let span = match self.named {
            Named::At(span) => span,
            Named::Under(path) => user.object.at(path).span,
        };
        user.at_span(span, format!("needs {}", self.id.short()))
    }
}

impl From<object::Use<'_>> for Dependency {
    fn from(used: object::Use<'_>) -> Self {
        Self {
            id: used.id,
            named: Named::At(used.named_by.span),
        }
    }
}

/// What the API server needs before it takes the object: its Namespace and its CRD.
pub fn to_be_created(task: &Task, loaded: &Loaded) -> impl Iterator<Item = Dependency> {
    let id = &task.id;
    let is_in_namespace = !id.namespace.is_empty()
        && !kubernetes::is_built_in_namespace(&id.namespace)
        && !loaded.is_cluster_scoped(id);
    let namespace = is_in_namespace.then(|| Dependency {
        id: ResourceId::new(kind::NAMESPACE, "", &id.namespace),
        named: Named::Under("metadata.namespace"),
    });
    let definition = loaded.reading.definition_of(id).map(|id| Dependency {
        id: id.clone(),
        named: Named::Under("kind"),
    });
    namespace.into_iter().chain(definition)
}

/// What a workload's pods need to start: their ServiceAccount, and the volumes that are not optional.
pub fn to_start(task: &Task) -> Vec<Dependency> {
    let Some(template) = object::pod_template(&task.id, &task.object) else {
        return Vec::new();
    };
    let volumes = object::volumes(&task.id.namespace, template)
        .into_iter()
        .filter(|(_, optional)| !optional);
    volumes
        .map(|(used, _)| used)
        .chain([object::service_account(&task.id.namespace, template)])
        .map(Into::into)
        .collect()
}

/// The workloads of a payload, by what they run with: their ServiceAccount, its bindings, and their roles.
pub struct Rights<'a>(HashMap<ResourceId, Vec<&'a Task>>);

impl<'a> Rights<'a> {
    pub fn of(loaded: &'a Loaded) -> Self {
        let mut users: HashMap<ResourceId, Vec<&Task>> = HashMap::default();
        for task in loaded.live() {
            if let Some(template) = object::pod_template(&task.id, &task.object) {
                users
                    .entry(object::service_account(&task.id.namespace, template).id)
                    .or_default()
                    .push(task);
            }
        }
        for binding in loaded.live() {
            let accounts = object::bound_accounts(&binding.id, &binding.object);
            let workloads: Vec<&Task> = accounts
                .filter_map(|account| users.get(&account))
                .flatten()
                .copied()
                .collect();
            if !workloads.is_empty() {
                let role = object::bound_role(&binding.id, &binding.object).map(|role| role.id);
                role.into_iter()
                    .chain([binding.id.clone()])
                    .for_each(|id| users.entry(id).or_default().extend(&workloads));
            }
        }
        Self(users)
    }

    pub fn users(&self, id: &ResourceId) -> &[&'a Task] {
        self.0.get(id).map_or(&[], Vec::as_slice)
    }
}
