//! One field's change as reports show it.

use super::mask::Mask;
use super::{Difference, lines};
use crate::common::secrets::{self, Side};
use crate::common::yaml::{FieldPath, Value};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

/// This says what happens to a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Edit {
    Added,
    Removed,
    Changed,
    Reordered,
}

/// This is a field that differs. It dereferences to its [`Values`], which are masked and searched for secrets only
/// when they are first read: some are megabytes long, and most reports never show them.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(description = "This is a field that differs, with its values before and after.")]
pub struct FieldChange {
    #[schemars(with = "String")]
    pub path: FieldPath,
    pub change: Edit,
    #[serde(flatten)]
    #[schemars(with = "Values")]
    values: LazyValues,
    /// An update leaves existing clusters without this change.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undelivered: bool,
    #[serde(skip)]
    lines: OnceLock<Vec<String>>,
}

/// These are a field's values as reports show them.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Values {
    /// Here and in `after`, a digest is written `<TAG>`, the release's version `<version>`, and secret data `<secret>`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
}

/// A source is the object that one side of a difference comes from, with its payload's mask.
#[derive(Clone)]
pub(super) struct Source {
    pub object: Value,
    pub mask: Arc<Mask>,
}

#[derive(Clone)]
enum LazyValues {
    Ready(Values),
    Raw {
        difference: Difference,
        old: Source,
        new: Source,
        shown: OnceLock<Values>,
    },
}

impl LazyValues {
    fn get(&self) -> &Values {
        match self {
            Self::Ready(values) => values,
            Self::Raw {
                difference,
                old,
                new,
                shown,
            } => shown.get_or_init(|| masked_and_hidden(difference, old, new)),
        }
    }
}

fn masked_and_hidden(difference: &Difference, old: &Source, new: &Source) -> Values {
    let mut before = difference.before.as_ref().map(|raw| old.mask.apply(raw));
    let mut after = difference.after.as_ref().map(|raw| new.mask.apply(raw));
    let old_side = Side {
        object: &old.object,
        value: &mut before,
    };
    let new_side = Side {
        object: &new.object,
        value: &mut after,
    };
    secrets::hide_in_change(&difference.path, old_side, new_side);
    Values { before, after }
}

impl Serialize for LazyValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.get().serialize(serializer)
    }
}

/// Not even a debug print shows the raw values.
impl fmt::Debug for LazyValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl Deref for FieldChange {
    type Target = Values;

    fn deref(&self) -> &Values {
        self.values.get()
    }
}

impl FieldChange {
    /// Wraps a difference whose secrets are already hidden.
    pub fn new(difference: Difference) -> Self {
        let values = Values {
            before: difference.before.clone(),
            after: difference.after.clone(),
        };
        Self::with_values(&difference, LazyValues::Ready(values))
    }

    /// Wraps a difference between two manifests as they are written.
    pub(super) fn of_raw(difference: &Difference, old: &Source, new: &Source) -> Self {
        let values = LazyValues::Raw {
            difference: difference.clone(),
            old: old.clone(),
            new: new.clone(),
            shown: OnceLock::new(),
        };
        Self::with_values(difference, values)
    }

    fn with_values(difference: &Difference, values: LazyValues) -> Self {
        let change = match (&difference.before, &difference.after) {
            _ if difference.is_reorder => Edit::Reordered,
            (None, _) => Edit::Added,
            (_, None) => Edit::Removed,
            _ => Edit::Changed,
        };
        Self {
            path: difference.path.clone(),
            change,
            values,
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
