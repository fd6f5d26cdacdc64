//! What a manifest needs from other manifests.

use super::RuleSet;
use crate::common::release::kubernetes;
use crate::common::resource::{ResourceId, kind};
use crate::input::payload::{Location, Manifest};
use crate::model::cvo::Loaded;
use crate::model::objects::{Field, Pod, Reference};

/// A prerequisite is an object that the API server needs before it takes another.
#[derive(Clone)]
pub struct Prerequisite {
    pub id: ResourceId,
    /// The field that names it. Every manifest has prerequisites, so no path is built until needed.
    named_by: &'static str,
}

impl Prerequisite {
    pub fn reference(self, manifest: &Manifest) -> Reference<'_> {
        Reference::to(self.id, Field::of(manifest, self.named_by))
    }
}

/// Returns what must exist for an object to be created: its Namespace and its CRD.
pub fn to_be_created(
    manifest: &Manifest,
    loaded: &Loaded,
) -> impl Iterator<Item = Prerequisite> + use<> {
    let id = &manifest.id;
    let is_in_namespace = !id.namespace.is_empty()
        && !kubernetes::is_built_in_namespace(&id.namespace)
        && !loaded.is_cluster_scoped(id);
    let namespace = is_in_namespace.then(|| Prerequisite {
        id: ResourceId::new(kind::NAMESPACE, "", &id.namespace),
        named_by: "metadata.namespace",
    });
    let definition = loaded
        .reading
        .definition_of(id)
        .map(|definition| Prerequisite {
            id: definition.clone(),
            named_by: "kind",
        });
    namespace.into_iter().chain(definition)
}

/// Returns what must exist for a pod to start: its ServiceAccount, and the ConfigMaps and Secrets
/// that are not optional.
pub fn to_start<'a>(pod: &Pod<'a>, rule_set: RuleSet) -> Vec<Reference<'a>> {
    let mut needed = pod.volume_sources();
    if rule_set >= RuleSet::V2 {
        needed.extend(pod.environment_sources());
    }
    needed.retain(|reference| !reference.is_optional);
    needed.push(pod.account());
    needed
}

/// Points at the field that names a dependency.
pub fn location(dependency: &Reference<'_>) -> Location {
    dependency
        .named_by
        .location()
        .labelled(format!("needs {}", dependency.id.short()))
}
