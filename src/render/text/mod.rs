//! Text for a terminal.

pub mod diff;
pub mod drift;
pub mod explain;
pub mod exposure;
pub mod extract;
mod findings;
pub mod lint;
mod page;
pub mod plan;
pub mod pr;
pub mod test;
pub mod webhooks;

pub use page::{Look, Page, diagnostic};
