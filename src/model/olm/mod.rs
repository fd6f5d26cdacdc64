//! What OLM v0 generates for a bundle, and how its install ends.

mod configurations;
mod deployments;
mod generate;
mod phases;
mod release;
mod requirements;
mod trace;

pub use phases::{Install, Phase, PhaseChange};
pub use release::Olm;
