//! What an update does to each resource.

use super::{Comparer, Comparison};
use crate::common::release::Capabilities;
use crate::common::resource::{ResourceId, kind};
use crate::input::payload::Manifest;
use crate::model::cvo::{Running, Task};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Changed,
    Deleted,
    /// Left on the cluster, unmanaged.
    Orphaned,
}

impl Change {
    pub const ALL: [Self; 4] = [Self::Added, Self::Changed, Self::Deleted, Self::Orphaned];

    pub fn name(self) -> &'static str {
        ["added", "changed", "deleted", "orphaned"][self as usize]
    }
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct ResourceChange {
    pub id: ResourceId,
    pub change: Change,
    pub component: String,
    /// The base name of its manifest or tombstone.
    pub file: String,
    pub capabilities: Capabilities,
    #[serde(flatten)]
    pub comparison: Arc<Comparison>,
    #[serde(skip)]
    pub manifest: Arc<Manifest>,
}

impl ResourceChange {
    /// Changed only in what changes in every release.
    pub fn is_routine(&self) -> bool {
        self.change == Change::Changed && self.comparison.fields.is_empty()
    }
}

/// A resource whose manifest is in another file.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Move {
    pub id: ResourceId,
    pub from: String,
    pub to: String,
}

/// `path` holds the cluster before the update, and after each hop.
pub fn resource_changes(
    path: &[Running<'_>],
    comparer: &Comparer,
    filter: &Filter,
) -> (Vec<ResourceChange>, Vec<Move>) {
    let [first, .., last] = path else {
        return Default::default();
    };
    let entry = |task: &Task, change, comparison| ResourceChange {
        id: task.id.clone(),
        change,
        component: task.file.component().into(),
        file: task.file.name.clone(),
        capabilities: task.steering.capabilities.clone(),
        comparison,
        manifest: task.manifest.clone(),
    };
    let pairs: Vec<_> = last
        .objects()
        .filter(|new| filter.admits(new))
        .map(|new| (first.object(&new.id), new))
        .collect();
    let compare = |&(old, new): &(Option<&Task>, &Task)| {
        let change = if old.is_some() {
            Change::Changed
        } else {
            Change::Added
        };
        Some(entry(
            new,
            change,
            comparer.compare(old.map(|old| &**old), new, last.loaded)?,
        ))
    };
    // One at a time, since the large CRDs are neighbours.
    let mut changes: Vec<ResourceChange> = pairs
        .par_iter()
        .with_max_len(1)
        .filter_map(compare)
        .collect();

    // Each object that was once managed and no longer is, with the last release that had it.
    let mut left: BTreeMap<&ResourceId, (usize, &Task)> = BTreeMap::new();
    for (hop, running) in path[..path.len() - 1].iter().enumerate() {
        left.extend(
            running
                .objects()
                .filter(|old| last.object(&old.id).is_none())
                .map(|old| (&old.id, (hop, old))),
        );
    }
    for (id, (hop, old)) in left.into_iter().filter(|(_, (_, old))| filter.admits(old)) {
        match path[hop + 1..]
            .iter()
            .find_map(|running| running.tombstone(id))
        {
            Some(_) if first.object(id).is_none() => {}
            Some(tombstone) => changes.push(entry(tombstone, Change::Deleted, Arc::default())),
            None => changes.push(entry(old, Change::Orphaned, Arc::default())),
        }
    }
    changes.sort_by(|a, b| (&a.component, a.change, &a.id).cmp(&(&b.component, b.change, &b.id)));
    let moved = pairs
        .iter()
        .filter_map(|&(old, new)| Some((old.filter(|old| old.file.name != new.file.name)?, new)));
    let moves = moved.map(|(old, new)| Move {
        id: new.id.clone(),
        from: old.file.name.clone(),
        to: new.file.name.clone(),
    });
    (changes, moves.collect())
}

/// Narrows the resources that a report lists. It changes no verdict.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Filter {
    /// Only these components, as in file names
    pub component: Vec<String>,
    /// Only these kinds, as oc takes them
    pub kind: Vec<String>,
    /// Only these namespaces
    pub namespace: Vec<String>,
    /// Only resources that need one of these capabilities
    pub capability: Vec<String>,
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        [
            &self.component,
            &self.kind,
            &self.namespace,
            &self.capability,
        ]
        .iter()
        .all(|list| list.is_empty())
    }

    pub fn admits(&self, manifest: &Manifest) -> bool {
        let any = |list: &[String], fits: &dyn Fn(&str) -> bool| {
            list.is_empty() || list.iter().any(|name| fits(name.trim()))
        };
        let id = &manifest.id;
        let namespace = if id.is(kind::NAMESPACE) {
            &id.name
        } else {
            &id.namespace
        };
        any(&self.component, &|name| {
            name.eq_ignore_ascii_case(manifest.file.component())
        }) && any(&self.kind, &|name| id.has_kind(name))
            && any(&self.namespace, &|name| {
                name.eq_ignore_ascii_case(namespace)
            })
            && any(&self.capability, &|name| {
                manifest
                    .steering
                    .capabilities
                    .iter()
                    .any(|own| own.eq_ignore_ascii_case(name))
            })
    }
}
