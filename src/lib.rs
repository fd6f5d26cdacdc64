//! Replays offline what OpenShift's cluster-version operator does in an update.

mod base;
mod cluster;
mod cvo;
mod diff;
mod drift;
mod finding;
mod lint;
mod payload;
mod release;
mod resource;
mod source;
mod webhook;
mod yaml;
