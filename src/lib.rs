//! Replays offline what OpenShift's cluster-version operator does in an update.
//!
//! The interface is the command line and its JSON reports. [`run`] offers both to a Rust program without a
//! subprocess; the types behind the reports are private, so that they can grow.

// A module imports only from those above it, and a test keeps that so.
mod base;
mod yaml;
mod resource;
mod release;
mod finding;
mod source;
mod payload;
mod cluster;
mod cvo;
mod diff;
mod drift;
mod webhook;
mod lint;
mod report;
mod render;
mod scenario;
mod cli;

pub use cli::{Exit, Streams, run};
pub use source::Progress;
