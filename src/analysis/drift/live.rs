//! The live objects of a dump, and how much of the cluster it covers.

use super::Owner;
use crate::common::release::Profile;
use crate::common::resource::{ResourceId, kind};
use crate::common::yaml::Value;
use crate::common::{Error, Result};
use crate::input::cluster::objects::{self, ParsedFile};
use crate::input::cluster::{self, Description, Flags};
use crate::input::payload::Payload;
use crate::input::source::dump::{self, Input, Position};
use std::collections::{HashMap, HashSet};

pub struct LiveObject {
    pub value: Value,
    /// A must-gather replaces a Secret's data by its length.
    pub is_redacted: bool,
}

#[derive(Default)]
pub struct Dump {
    pub objects: HashMap<ResourceId, LiveObject>,
    /// How many objects it holds, wanted or not.
    pub size: usize,
    pub cluster_version_uid: Option<String>,
    has_cluster_version: bool,
    /// The kinds and namespaces that a must-gather lists in full, as ids without a name.
    complete: HashSet<ResourceId>,
}

impl Dump {
    /// Keeps only what the payload or an owner defines, since a must-gather holds far more.
    pub fn read(inputs: &[Input<'_>], payload: &Payload, owners: &[Owner]) -> Result<Self> {
        let reading = payload.read(&Profile::default())?;
        let managed = reading
            .manifests
            .iter()
            .flat_map(|manifest| [manifest.id.clone(), manifest.id.without_namespace()]);
        let wanted: &HashSet<_> = &managed
            .chain(
                owners
                    .iter()
                    .flat_map(|owner| &owner.objects)
                    .map(ResourceId::of),
            )
            .collect();
        let mut all = Self::default();
        for &input in inputs {
            let parts = objects::read_files(input, &may_hold_managed_objects, &|file| {
                Ok(Self::of(file, wanted))
            })?;
            if parts
                .iter()
                .all(|(_, part)| part.size == 0 && part.complete.is_empty())
            {
                return Err(Error::at(input, "found no Kubernetes object")
                    .help("`oc get KIND -A -o yaml` gives a dump"));
            }
            for (_, part) in parts {
                all.objects.extend(part.objects);
                all.complete.extend(part.complete);
                all.size += part.size;
                all.has_cluster_version |= part.has_cluster_version;
                all.cluster_version_uid = all.cluster_version_uid.or(part.cluster_version_uid);
            }
        }
        Ok(all)
    }

    fn of(file: &ParsedFile, wanted: &HashSet<ResourceId>) -> Self {
        let mut dump = Self::default();
        let position = dump::position(&file.inner);
        // Insights anonymises its objects.
        for value in file
            .objects()
            .into_iter()
            .filter(|_| !matches!(position, Position::Insights { .. }))
        {
            let id = ResourceId::of(&value);
            dump.size += usize::from(!id.kind.is_empty() && !id.name.is_empty());
            dump.has_cluster_version |= id.kind == "ClusterVersion";
            let owner = value
                .at("metadata.ownerReferences")
                .find("kind", "ClusterVersion");
            dump.cluster_version_uid = dump
                .cluster_version_uid
                .or(owner["uid"].as_str().map(Into::into));
            if wanted.contains(&id) || id.is(kind::PROXY) {
                let is_redacted = id.is(kind::SECRET) && position != Position::Loose;
                dump.objects.insert(id, LiveObject { value, is_redacted });
            }
        }
        // Only a list in its own place in a must-gather is known to be whole; `oc get` may have had a selector.
        if let (Position::Gathered(path), [list]) = (position, file.documents.as_slice()) {
            let namespace = match *path.split('/').collect::<Vec<_>>() {
                ["namespaces", namespace, _, _] => Some(namespace),
                ["cluster-scoped-resources", _, _] => Some(""),
                _ => None,
            };
            let listed = ResourceId::of(list);
            let kind = listed
                .kind
                .strip_suffix("List")
                .filter(|kind| !kind.is_empty());
            dump.complete
                .extend(kind.zip(namespace).map(|(kind, namespace)| {
                    ResourceId::new((&listed.group, kind), namespace, "")
                }));
        }
        dump
    }

    /// A dump that holds the ClusterVersion also describes its cluster, unless `flags` name files for that.
    pub fn cluster(&self, inputs: &[Input<'_>], flags: &Flags) -> Result<Description> {
        if self.has_cluster_version && flags.files.is_empty() {
            cluster::read_among(inputs)
        } else {
            Ok(Description::default())
        }
    }

    /// The server drops the namespace that a manifest gives a cluster-scoped object.
    pub fn find(&self, id: &ResourceId) -> Option<&LiveObject> {
        self.objects
            .get(id)
            .or_else(|| self.objects.get(&id.without_namespace()))
    }

    /// Whether an object would be in the dump if it were on the cluster.
    pub fn covers(&self, id: &ResourceId) -> bool {
        self.complete
            .contains(&ResourceId::new((&id.group, &id.kind), &id.namespace, ""))
    }
}

/// Pods and events are most of a must-gather's YAML.
fn may_hold_managed_objects(position: Position<'_>) -> bool {
    match position {
        Position::Gathered(path) => {
            !path.contains("/pods/")
                && !path.ends_with("/pods.yaml")
                && !path.ends_with("/events.yaml")
        }
        Position::Insights { .. } | Position::Loose => true,
    }
}
