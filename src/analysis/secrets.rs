//! Hides the credentials in a difference between two objects.

use super::diff::Difference;
use crate::common::secrets::{self, Side};
use crate::common::yaml::Value;

/// Hides the credentials in a difference between the objects `before` and `after`, and marks
/// those that changed.
pub fn hide_in_difference(mut difference: Difference, before: &Value, after: &Value) -> Difference {
    let before = Side {
        object: before,
        value: &mut difference.before,
    };
    let after = Side {
        object: after,
        value: &mut difference.after,
    };
    secrets::hide_in_change(&difference.path, before, after);
    difference
}
