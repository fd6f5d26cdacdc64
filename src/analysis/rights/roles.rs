//! The roles and bindings of one configuration, with aggregation resolved.

use super::BoundRole;
use crate::common::resource::{ResourceId, kind};
use crate::input::payload::{Manifest, object};
use crate::model::cvo::Loaded;
use foldhash::{HashMap, HashSet};

/// Kubernetes itself makes the ClusterRole of this name, which has every right.
pub const CLUSTER_ADMIN: &str = "cluster-admin";

/// Lists the roles that a ClusterRole's labels name, as in `*/aggregate-to-view: "true"`.
pub fn aggregation_targets(role: &Manifest) -> impl Iterator<Item = &str> {
    let labels = role.object.at("metadata.labels").entries().iter();
    labels
        .filter(|label| label.value.text() == "true")
        .filter_map(|label| label.key.split_once("/aggregate-to-"))
        .map(|(_, target)| target)
}

/// Tells whether the `aggregationRule` of one ClusterRole selects another.
pub fn aggregates(whole: &Manifest, part: &Manifest) -> bool {
    let selectors = whole.object.at("aggregationRule.clusterRoleSelectors");
    let labels = part.object.at("metadata.labels");
    let mut selectors = selectors.items().iter();
    whole.id != part.id && selectors.any(|selector| object::selects(selector, labels))
}

/// This holds the roles and bindings that are live in one configuration of a payload.
pub struct Rbac<'a> {
    pub(super) bindings: Vec<BoundRole<'a>>,
    roles: HashMap<&'a ResourceId, &'a Manifest>,
    cluster_roles: Vec<&'a Manifest>,
    /// The ClusterRoles whose labels name another role, by that name.
    labelled_for: HashMap<&'a str, Vec<&'a Manifest>>,
}

impl<'a> Rbac<'a> {
    /// Collects the roles and bindings, whatever capabilities they need.
    pub fn of(loaded: &'a Loaded) -> Self {
        let mut rbac = Self {
            bindings: Vec::new(),
            roles: HashMap::default(),
            cluster_roles: Vec::new(),
            labelled_for: HashMap::default(),
        };
        for task in loaded.live().filter(|task| task.id.group == kind::RBAC) {
            // Of two manifests for one object, the later one wins.
            let last = || loaded.find(&task.id).map(|last| last.index);
            if task.is_unique || last() == Some(task.index) {
                rbac.add(task);
            }
        }
        rbac
    }

    fn add(&mut self, manifest: &'a Manifest) {
        self.bindings.extend(BoundRole::read(manifest));
        if manifest.id.is_any(kind::ROLES) {
            self.roles.insert(&manifest.id, manifest);
        }
        if manifest.id.is(kind::CLUSTER_ROLE) {
            self.cluster_roles.push(manifest);
            for target in aggregation_targets(manifest) {
                self.labelled_for.entry(target).or_default().push(manifest);
            }
        }
    }

    /// Tells whether the payload lacks a role, so that its own rules are unknown.
    pub(super) fn is_outside(&self, role: &ResourceId) -> bool {
        !self.roles.contains_key(role)
    }

    /// Lists the manifests whose rules make up a role: the role itself, or the ClusterRoles that it aggregates.
    pub(super) fn parts_of(&self, role: &ResourceId) -> Vec<&'a Manifest> {
        let mut waiting = match self.roles.get(role) {
            Some(&manifest) => vec![manifest],
            None if role.is(kind::CLUSTER_ROLE) => {
                let labelled = self.labelled_for.get(role.name.as_str());
                labelled.cloned().unwrap_or_default()
            }
            None => Vec::new(),
        };
        let mut parts = Vec::new();
        let mut resolved = HashSet::default();
        while let Some(next) = waiting.pop() {
            if !resolved.insert(&next.id) {
                continue;
            }
            // The cluster overwrites the rules of a role that aggregates.
            if next.id.is(kind::CLUSTER_ROLE) && next.object["aggregationRule"].is_map() {
                let all = self.cluster_roles.iter();
                waiting.extend(all.filter(|part| aggregates(next, part)));
            } else {
                parts.push(next);
            }
        }
        parts
    }
}

/// Tells whether a role is the one that has every right.
pub(super) fn is_cluster_admin(role: &ResourceId) -> bool {
    role.is(kind::CLUSTER_ROLE) && role.name == CLUSTER_ADMIN
}
