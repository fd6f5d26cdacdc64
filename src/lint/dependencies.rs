//! What a manifest needs from other manifests.

use crate::cvo::{Loaded, Task};
use crate::payload::{Spot, object};
use crate::release::kubernetes;
use crate::resource::{ResourceId, kind};
use crate::yaml::Span;

pub struct Dependency {
    pub id: ResourceId,
    named_at: Span,
}

impl Dependency {
    pub fn spot(&self, user: &Task) -> Spot {
        user.spot(self.named_at, format!("needs {}", self.id.short()))
    }
}

impl From<object::Use<'_>> for Dependency {
    fn from(used: object::Use<'_>) -> Self {
        Self { id: used.id, named_at: used.named_by.span }
    }
}

/// What the API server needs before it takes the object: its Namespace and its CRD.
pub fn to_be_created(task: &Task, loaded: &Loaded) -> impl Iterator<Item = Dependency> {
    let id = &task.id;
    let is_in_namespace =
        !id.namespace.is_empty() && !kubernetes::is_built_in_namespace(&id.namespace) && !loaded.is_cluster_scoped(id);
    let namespace = is_in_namespace.then(|| Dependency {
        id: ResourceId::new(kind::NAMESPACE, "", &id.namespace),
        named_at: task.object.at("metadata.namespace").span,
    });
    let definition =
        loaded.reading.definition_of(id).map(|id| Dependency { id: id.clone(), named_at: task.object["kind"].span });
    namespace.into_iter().chain(definition)
}

/// What a workload's pods need to start: their ServiceAccount, and the volumes that are not optional.
pub fn to_start(task: &Task) -> Vec<Dependency> {
    let Some(template) = object::pod_template(&task.id, &task.object) else { return Vec::new() };
    let volumes = object::volumes(&task.id.namespace, template).into_iter().filter(|(_, optional)| !optional);
    volumes
        .map(|(used, _)| used)
        .chain([object::service_account(&task.id.namespace, template)])
        .map(Into::into)
        .collect()
}

pub fn account(workload: &Task) -> Option<ResourceId> {
    Some(object::service_account(&workload.id.namespace, object::pod_template(&workload.id, &workload.object)?).id)
}

/// Whether a workload runs as a ServiceAccount, or has rights through a binding or a role.
pub fn runs_with(workload: &Task, id: &ResourceId, loaded: &Loaded) -> bool {
    let Some(account) = account(workload) else { return false };
    let binds_account =
        |binding: &&Task| object::bound_accounts(&binding.id, &binding.object).any(|bound| bound == account);
    let grants_role =
        |binding: &&Task| object::bound_role(&binding.id, &binding.object).is_some_and(|role| role.id == *id);
    account == *id
        || loaded.live_with_id(id).any(|binding| binds_account(&binding))
        || (id.is_any(kind::ROLES) && loaded.live().filter(grants_role).any(|binding| binds_account(&binding)))
}
