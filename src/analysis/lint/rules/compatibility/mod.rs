//! Changes that break stored objects or clients, or that widen rights.

use crate::analysis::lint::Rule;

mod crd_version_removed;

pub static RULES: &[&Rule] = &[&crd_version_removed::RULE];
