//! What OLM generates for a bundle, and how its install ends.

mod generate;
mod phases;
mod release;

pub use phases::{Install, Phase, PhaseChange};
pub use release::Olm;
