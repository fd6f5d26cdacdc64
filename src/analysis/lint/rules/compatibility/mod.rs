//! Changes that break stored objects or clients, or that widen rights.

use crate::analysis::lint::Rule;

mod crd_incompatible;
mod crd_version_removed;
mod rbac_escalation;

pub static RULES: &[&Rule] = &[
    &crd_incompatible::RULE,
    &crd_version_removed::RULE,
    &rbac_escalation::RULE,
];
