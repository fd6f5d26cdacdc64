//! What the API server refuses or drops.

use crate::analysis::lint::Rule;

mod immutable_field;
mod misplaced_namespace;
mod unknown_field;
mod unserved_api_version;

pub static RULES: &[&Rule] = &[
    &misplaced_namespace::RULE,
    &unknown_field::RULE,
    &unserved_api_version::RULE,
    &immutable_field::RULE,
];
