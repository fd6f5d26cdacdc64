//! Hides the credentials in a difference between two objects.

use super::diff::Difference;
use crate::common::resource::{ResourceId, kind};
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

/// Hides both values where a difference may hold a Secret's data.
pub fn without_secrets(id: &ResourceId, difference: Difference) -> Difference {
    let path = &difference.path;
    let is_open = path.is_under("type")
        || (path.is_under("metadata") && !path.last_key().ends_with("last-applied-configuration"));
    if !id.is(kind::SECRET) || is_open {
        return difference;
    }
    let changed = if difference.before.is_some() {
        "<secret, changed>"
    } else {
        "<secret>"
    };
    let (before, after) = (
        difference.before.map(|_| "<secret>".into()),
        difference.after.map(|_| changed.into()),
    );
    Difference {
        before,
        after,
        ..difference
    }
}
