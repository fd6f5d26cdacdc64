//! One field's change as reports show it.

use super::{Difference, lines};
use crate::common::yaml::{FieldPath, Value};
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::OnceLock;

/// This says what happens to a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Edit {
    Added,
    Removed,
    Changed,
    Reordered,
}

/// This is a field that differs, with its values before and after.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FieldChange {
    #[schemars(with = "String")]
    pub path: FieldPath,
    pub change: Edit,
    /// Here and in `after`, a digest is written `<TAG>`, the release's version `<version>`, and secret data `<secret>`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
    /// An update leaves existing clusters without this change.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undelivered: bool,
    #[serde(skip)]
    lines: OnceLock<Vec<String>>,
}

impl FieldChange {
    /// Wraps a difference whose secrets are already hidden.
    pub fn new(difference: Difference) -> Self {
        let change = match (&difference.before, &difference.after) {
            _ if difference.is_reorder => Edit::Reordered,
            (None, _) => Edit::Added,
            (_, None) => Edit::Removed,
            _ => Edit::Changed,
        };
        Self {
            path: difference.path,
            change,
            before: difference.before,
            after: difference.after,
            undelivered: false,
            lines: OnceLock::new(),
        }
    }

    /// Gives the path, and what else a reader must know before the lines.
    pub fn heading(&self) -> String {
        let mut heading = self.path.to_string();
        if self.change == Edit::Reordered {
            heading += " (reordered)";
        }
        if self.undelivered {
            heading += " (not delivered to existing clusters)";
        }
        heading
    }

    /// Gives the change as lines that start with `-`, `+` or a space.
    pub fn lines(&self) -> &[String] {
        self.lines
            .get_or_init(|| lines::lines(self.before.as_ref(), self.after.as_ref()))
    }
}
