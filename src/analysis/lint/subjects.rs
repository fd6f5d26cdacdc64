//! What the linter hands to each sort of check.

use super::objects::Objects;
use super::rule::RuleSet;
use crate::analysis::diff::Comparison;
use crate::common::resource::ResourceId;
use crate::input::bundle::Bundle;
use crate::input::cluster::Cluster;
use crate::input::payload::{Manifest, Payload};
use crate::model::api_server::Verdict;
use crate::model::cvo::{Hop, Loaded, Task, Transition};
use crate::model::objects::Namespace;
use crate::model::olm::Install;
use std::cell::OnceCell;

/// This is a live manifest, with the two others that decide how the API server takes it.
pub struct Live<'a> {
    pub manifest: &'a Manifest,
    /// The CRD that defines its kind, if the payload has that live.
    pub definition: Option<&'a Manifest>,
    /// Its Namespace, if the payload has that live.
    pub namespace: Option<Namespace<'a>>,
    pub payload: &'a Payload,
    pub rule_set: RuleSet,
    /// What the API server says to it, worked out by the first rule that asks.
    pub verdict: OnceCell<Verdict>,
}

/// This is a live resource whose manifest differs from the outgoing one.
pub struct Changed<'a> {
    pub old: &'a Manifest,
    pub new: &'a Manifest,
    pub comparison: &'a Comparison,
    /// The payload that holds `new`.
    pub payload: &'a Payload,
}

/// A target is the payload that is being checked, in one profile and feature set.
pub struct Target<'a> {
    pub objects: Objects<'a>,
    /// The same payload in the Default feature set of this profile.
    pub default: &'a Loaded,
    /// The update into the target, which is from itself if no outgoing payload was given.
    pub transition: Option<&'a Transition>,
    /// This is set if an outgoing payload was given, and both releases know this feature set.
    pub outgoing: Option<Objects<'a>>,
    /// Clusters of this feature set can take the update.
    pub can_be_updated: bool,
    /// Where webhook servers read their certificate, if the user said so.
    pub cert_dir: Option<&'a str>,
    pub rule_set: RuleSet,
}

impl<'a> Target<'a> {
    /// Returns the outgoing payload's live manifest for an id.
    pub fn had(&self, id: &ResourceId) -> Option<&'a Task> {
        self.outgoing.as_ref()?.loaded.find(id)
    }

    /// Says whether an update that can happen brings a resource in.
    pub fn brings_in(&self, id: &ResourceId) -> bool {
        self.can_be_updated && self.outgoing.is_some() && self.had(id).is_none()
    }
}

/// This is one hop of one cluster, as the outgoing operator sees it before it starts.
pub struct ClusterUpdate<'a> {
    pub hop: &'a Hop,
    pub cluster: &'a Cluster,
    /// The version that the cluster ran before the hop's first.
    pub previous_version: Option<&'a str>,
}

/// This is an OLM bundle, with what became of its install.
pub struct BundleInstall<'a> {
    pub bundle: &'a Bundle,
    pub install: &'a Install,
}
