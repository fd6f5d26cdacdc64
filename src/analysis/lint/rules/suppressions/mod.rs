//! Faults in the configuration file.

use crate::analysis::lint::Rule;

mod unused_suppression;

pub static RULES: &[&Rule] = &[&unused_suppression::RULE];
