//! What a rule sees of one profile and feature set.

use crate::common::resource::ResourceId;
use crate::model::cvo::{Loaded, Task, Transition};

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub target: &'a Loaded,
    /// The target in the Default feature set of the same profile.
    pub default: &'a Loaded,
    /// The update into the target, from itself if no outgoing payload was given.
    pub transition: Option<&'a Transition>,
    /// Set if an outgoing payload was given, and both releases know this feature set.
    pub outgoing: Option<&'a Loaded>,
    /// The feature set makes the operator refuse this update.
    pub is_refused: bool,
}

impl<'a> Context<'a> {
    /// Whether an update that can happen brings a resource in.
    pub fn brings_in(&self, id: &ResourceId) -> bool {
        !self.is_refused
            && self
                .outgoing
                .is_some_and(|outgoing| outgoing.find(id).is_none())
    }

    pub fn had(&self, id: &ResourceId) -> Option<&'a Task> {
        self.outgoing?.find(id)
    }

    pub fn outgoing_live(&self) -> impl Iterator<Item = &'a Task> + use<'a> {
        self.outgoing.into_iter().flat_map(Loaded::live)
    }
}
