//! Scenario files and their snapshots.

mod discover;
mod expect;
mod file;
mod run;
mod snapshot;

pub use file::Scenario;
pub use run::run;
