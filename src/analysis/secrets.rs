//! Hides credentials before any format or snapshot sees a value.

use super::diff::Difference;
use crate::common::resource::{ResourceId, kind};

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
