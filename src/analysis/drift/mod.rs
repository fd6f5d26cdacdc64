//! Manifests and live objects to edits and their fate.

mod edits;
mod expected;
mod live;
mod owners;
mod pruned;

pub use edits::{Drift, Drifts, Fate, RevertTrigger};
pub use live::Dump;
pub use owners::{Owner, Owners};
