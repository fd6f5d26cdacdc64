//! The rules, and the one way that their findings travel.
//!
//! 1. The [`Linter`] runs each [`Rule`] in each configuration, and the rules report faults.
//! 2. `fold` turns the faults about one thing into one [`Finding`].
//! 3. The [`Pipeline`] compares it with an earlier state (`novelty`), gives it its level (`levels`)
//!    and applies the suppressions (`policy`).

mod checks;
pub mod dependencies;
mod fault;
mod finding;
pub mod fix;
mod fold;
mod levels;
mod linter;
mod novelty;
mod objects;
mod outside_payloads;
mod pipeline;
pub mod policy;
mod remedy;
mod rule;
mod rules;
mod scope;
mod subjects;
#[cfg(test)]
mod tests;

pub use finding::{Condition, Finding, Level};
pub use levels::DescribedCluster;
pub use linter::Linter;
pub use novelty::Earlier;
pub use outside_payloads::{bundle_findings, precondition_findings, suppression_findings};
pub use pipeline::{Findings, Pipeline};
pub use policy::{Checked, LintPolicy};
pub use rule::{Effect, Group, Rule, RuleSet};
pub use rules::update::implicit_capability::advice as implicit_capability_advice;
pub use scope::{Clusters, Scope};

use fault::{Fault, Faults};
use remedy::Remedy;
use rule::{Check, Profiles};
use subjects::{Changed, Live, Target};
