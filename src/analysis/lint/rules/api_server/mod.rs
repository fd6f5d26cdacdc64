//! What the API server refuses or drops.

use crate::analysis::lint::Rule;

mod crd_path;
mod deprecated_api_version;
mod immutable_field;
mod invalid_object;
mod misplaced_namespace;
mod unknown_field;
mod unserved_api_version;
mod verdict;

pub static RULES: &[&Rule] = &[
    &invalid_object::RULE,
    &unknown_field::RULE,
    &misplaced_namespace::RULE,
    &unserved_api_version::RULE,
    &deprecated_api_version::RULE,
    &immutable_field::RULE,
    &crd_path::RULE,
];
