//! The changes that need a person.

use super::Comparison;
use crate::analysis::crd_changes::CrdChange;
use crate::analysis::rights::{self, BoundRole, CLUSTER_ADMIN, Grant, Power, Subject};
use crate::common::release::Profile;
use crate::common::resource::kind;
use crate::common::words;
use crate::input::payload::{Manifest, Payload};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A topic is a kind of change that a person should read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    CrdRemoval,
    WiderRbac,
    NewRbac,
    Credentials,
    NewJob,
}

impl Topic {
    /// Gives the topic's heading in a report.
    pub fn title(self) -> &'static str {
        match self {
            Self::CrdRemoval => "CRD versions or fields removed",
            Self::WiderRbac => "Wider RBAC",
            Self::NewRbac => "New roles and bindings",
            Self::Credentials => "CredentialsRequests",
            Self::NewJob => "New Jobs",
        }
    }
}

/// A concern is what a person should know about one resource's change.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Concern {
    pub topic: Topic,
    pub detail: String,
    /// It leads its topic's list.
    #[serde(skip)]
    pub is_grave: bool,
    /// The grants that `detail` lists, so that roles with the same grant can share a line.
    #[serde(skip)]
    pub grants: Vec<Grant>,
}

impl Concern {
    fn new(topic: Topic, detail: impl Into<String>) -> Self {
        Self {
            topic,
            detail: detail.into(),
            is_grave: false,
            grants: Vec::new(),
        }
    }

    fn grave(detail: String) -> Self {
        Self {
            is_grave: true,
            ..Self::new(Topic::WiderRbac, detail)
        }
    }

    /// Says that a role which existed gains these grants.
    pub fn of_wider_role(grants: Vec<Grant>) -> Self {
        let detail = format!("may now {}", words::all_of(&grants));
        Self {
            grants,
            ..Self::new(Topic::WiderRbac, detail)
        }
    }
}

/// This finds the concerns in the manifests of one target payload.
pub struct Concerns {
    /// The target's ClusterRoles that have an `aggregationRule`.
    aggregating_roles: Vec<Arc<Manifest>>,
}

impl Concerns {
    pub fn new(target: &Payload) -> Self {
        let mut aggregating_roles = Vec::new();
        if let Ok(reading) = target.read(&Profile::default()) {
            let manifests = reading.manifests.iter();
            let roles = manifests.filter(|manifest| manifest.id.is(kind::CLUSTER_ROLE));
            let aggregating = roles.filter(|role| role.object["aggregationRule"].is_map());
            aggregating_roles.extend(aggregating.cloned());
        }
        Self { aggregating_roles }
    }

    /// `old` is none for a resource that is added.
    pub fn find(
        &self,
        old: Option<&Manifest>,
        new: &Manifest,
        comparison: &Comparison,
    ) -> Vec<Concern> {
        let concerns = match (new.id.group.as_str(), new.id.kind.as_str()) {
            kind::CRD => vec![crd_losses(&comparison.crd_changes)],
            kind::ROLE => vec![new_powers(old, new), new_rights(old, new, comparison)],
            kind::CLUSTER_ROLE => vec![
                new_powers(old, new),
                new_rights(old, new, comparison),
                self.new_aggregation(old, new),
                new_selectors(old, new),
            ],
            kind::ROLE_BINDING | kind::CLUSTER_ROLE_BINDING => vec![new_subjects(old, new)],
            kind::CREDENTIALS_REQUEST => vec![credentials(old, new, comparison)],
            kind::JOB | kind::CRON_JOB if old.is_none() => vec![Some(new_job(new))],
            _ => Vec::new(),
        };
        concerns.into_iter().flatten().collect()
    }

    /// Names the roles that a ClusterRole's labels make it a part of.
    fn aggregated_into<'a>(&'a self, role: &'a Manifest) -> BTreeSet<&'a str> {
        let mut names: BTreeSet<&str> = rights::aggregation_targets(role).collect();
        for whole in &self.aggregating_roles {
            if rights::aggregates(whole, role) {
                names.insert(&whole.id.name);
            }
        }
        names
    }

    fn new_aggregation(&self, old: Option<&Manifest>, new: &Manifest) -> Option<Concern> {
        let before = old.map(|old| self.aggregated_into(old)).unwrap_or_default();
        let gained = &self.aggregated_into(new) - &before;
        if gained.is_empty() {
            return None;
        }
        let detail = format!("adds its rights to {}", words::all_of(gained));
        Some(Concern::new(Topic::WiderRbac, detail))
    }
}

fn crd_losses(changes: &[CrdChange]) -> Option<Concern> {
    let losses: Vec<String> = changes.iter().filter_map(CrdChange::loss).collect();
    if losses.is_empty() {
        return None;
    }
    let detail = format!("loses {}", words::all_of(losses));
    Some(Concern::new(Topic::CrdRemoval, detail))
}

fn new_powers(old: Option<&Manifest>, new: &Manifest) -> Option<Concern> {
    let before = old.map_or(&[][..], |old| old.object["rules"].items());
    let powers = Power::gained(before, new.object["rules"].items());
    if powers.is_empty() {
        return None;
    }
    let now = if old.is_some() {
        "may now"
    } else {
        "is new, and may"
    };
    let detail = format!("{now} {}", words::joined(powers, ", and "));
    Some(Concern::grave(detail))
}

fn new_rights(old: Option<&Manifest>, new: &Manifest, comparison: &Comparison) -> Option<Concern> {
    let Some(rights) = &comparison.rights else {
        let before = old.map_or(&[][..], |old| old.object["rules"].items());
        let is_too_large = before != new.object["rules"].items();
        return is_too_large
            .then(|| Concern::new(Topic::WiderRbac, "has rules that are too large to compare"));
    };
    if rights.gained.is_empty() {
        None
    } else if old.is_some() {
        Some(Concern::of_wider_role(rights.gained.clone()))
    } else {
        let detail = format!("may {}", words::all_of(&rights.gained));
        Some(Concern::new(Topic::NewRbac, detail))
    }
}

fn new_selectors(old: Option<&Manifest>, new: &Manifest) -> Option<Concern> {
    const SELECTORS: &str = "aggregationRule.clusterRoleSelectors";
    let before = old.map_or(&[][..], |old| old.object.at(SELECTORS).items());
    let mut gained = new.object.at(SELECTORS).items().to_vec();
    gained.retain(|selector| !before.contains(selector));
    if gained.is_empty() {
        return None;
    }
    let topic = match old {
        Some(_) => Topic::WiderRbac,
        None => Topic::NewRbac,
    };
    let selectors = words::any_of(gained);
    let detail = format!("takes the rights of the roles that match {selectors}");
    Some(Concern::new(topic, detail))
}

fn new_subjects(old: Option<&Manifest>, new: &Manifest) -> Option<Concern> {
    let binding = BoundRole::read(new)?;
    let mut gained: BTreeSet<Subject<'_>> = binding.subjects.iter().copied().collect();
    let outgoing = old.and_then(BoundRole::read);
    if let Some(outgoing) = outgoing.filter(|outgoing| outgoing.role == binding.role) {
        for subject in &outgoing.subjects {
            gained.remove(subject);
        }
    }
    if gained.is_empty() {
        return None;
    }
    let role = binding.role.short();
    let detail = format!("grants {role} to {}", words::all_of(&gained));
    if binding.role.name == CLUSTER_ADMIN || gained.iter().any(|subject| subject.is_everyone()) {
        Some(Concern::grave(detail))
    } else if old.is_some() {
        Some(Concern::new(Topic::WiderRbac, detail))
    } else {
        Some(Concern::new(Topic::NewRbac, detail))
    }
}

fn credentials(old: Option<&Manifest>, new: &Manifest, comparison: &Comparison) -> Option<Concern> {
    let mut fields = comparison.fields.iter();
    let mut detail = match old {
        None => "new".to_owned(),
        Some(_) if fields.any(|field| field.path.is_under("spec")) => "changed".to_owned(),
        Some(_) => return None,
    };
    let provider = new.object.at("spec.providerSpec.kind").text();
    let provider = provider.trim_end_matches("ProviderSpec");
    if !provider.is_empty() {
        detail += &format!(", for {provider}");
    }
    Some(Concern::new(Topic::Credentials, detail))
}

fn new_job(new: &Manifest) -> Concern {
    if new.id.is(kind::JOB) {
        return Concern::new(Topic::NewJob, "runs once, as a barrier");
    }
    let schedule = new.object.at("spec.schedule");
    Concern::new(Topic::NewJob, format!("runs at {schedule}"))
}
