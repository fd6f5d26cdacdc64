//! Whether a webhook's call reaches a server, and what OLM generates for a bundle.

mod bundle;
mod generate;
mod olm;
mod phases;
mod wiring;

pub use bundle::Bundle;
pub use olm::Olm;
pub use phases::{Install, Phase, PhaseChange};
pub use wiring::{Call, LinkState, Wiring, World};
