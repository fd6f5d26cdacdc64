//! Objects that do not find each other, or come in the wrong order.

use crate::analysis::lint::Rule;

mod behind_cluster_operator;
mod bundle_install;
mod early_default_deny;
mod late_dependency;
mod missing_dependency;
mod webhook_order;
mod webhook_wiring;

pub static RULES: &[&Rule] = &[
    &missing_dependency::RULE,
    &late_dependency::RULE,
    &behind_cluster_operator::RULE,
    &webhook_wiring::RULE,
    &webhook_order::RULE,
    &early_default_deny::RULE,
    &bundle_install::RULE,
];
