//! Models of the cluster-version operator, the API server and OLM. Everything here is pure.

pub mod api_server;
pub mod cvo;
pub mod objects;
pub mod olm;
pub mod wiring;
