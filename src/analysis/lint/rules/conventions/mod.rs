//! OpenShift's conventions, which its end-to-end suite enforces only on a live cluster.

use crate::analysis::lint::Rule;

mod alert_conventions;
mod alert_namespace;
mod default_service_account;
mod namespace_node_selector;
mod pinned_pod_security;
mod priority_class;
mod reader_writes;
mod related_objects;
mod required_scc;
mod resource_requests;
mod termination_message;
mod workload_partitioning;

pub static RULES: &[&Rule] = &[
    &termination_message::RULE,
    &required_scc::RULE,
    &default_service_account::RULE,
    &workload_partitioning::RULE,
    &resource_requests::RULE,
    &priority_class::RULE,
    &namespace_node_selector::RULE,
    &pinned_pod_security::RULE,
    &reader_writes::RULE,
    &alert_conventions::RULE,
    &alert_namespace::RULE,
    &related_objects::RULE,
];
