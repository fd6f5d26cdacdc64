//! The rules, a file for each.

use super::Rule;

pub mod behind_cluster_operator;
pub mod bundle_install;
pub mod capability_without_manifest;
pub mod cluster_operator_versions;
pub mod crd_version_removed;
pub mod duplicate_resource;
pub mod early_default_deny;
pub mod early_tombstone;
pub mod file_name;
pub mod ignored_change;
pub mod immutable_field;
pub mod implicit_capability;
pub mod late_dependency;
pub mod misplaced_namespace;
pub mod missing_dependency;
pub mod misspelt_annotation;
pub mod no_profile;
pub mod orphaned_resource;
pub mod refused_update;
pub mod stale_key;
pub mod template_field;
pub mod tombstone_coverage;
pub mod unknown_field;
pub mod unknown_name;
pub mod unlisted_source;
pub mod unreadable_annotations;
pub mod unreadable_target;
pub mod unserved_api_version;
pub mod unused_suppression;
pub mod webhook_order;
pub mod webhook_wiring;

pub static RULES: &[&Rule] = &[
    &implicit_capability::RULE,
    &duplicate_resource::RULE,
    &missing_dependency::RULE,
    &late_dependency::RULE,
    &behind_cluster_operator::RULE,
    &cluster_operator_versions::RULE,
    &no_profile::RULE,
    &unreadable_annotations::RULE,
    &misspelt_annotation::RULE,
    &unknown_name::RULE,
    &file_name::RULE,
    &misplaced_namespace::RULE,
    &unknown_field::RULE,
    &unserved_api_version::RULE,
    &webhook_wiring::RULE,
    &webhook_order::RULE,
    &orphaned_resource::RULE,
    &tombstone_coverage::RULE,
    &early_tombstone::RULE,
    &immutable_field::RULE,
    &crd_version_removed::RULE,
    &stale_key::RULE,
    &ignored_change::RULE,
    &early_default_deny::RULE,
    &template_field::RULE,
    &unreadable_target::RULE,
    &capability_without_manifest::RULE,
    &refused_update::RULE,
    &unlisted_source::RULE,
    &bundle_install::RULE,
    &unused_suppression::RULE,
];
