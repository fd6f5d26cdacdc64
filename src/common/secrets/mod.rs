//! Hides credentials, before any format or snapshot sees a value.
//!
//! A credential is known by the field that holds it (`field`, `names`) or by what it looks like
//! (`shapes`, `assignments`). Text that is itself YAML or JSON is searched in both ways (`text`).

mod assignments;
mod field;
mod names;
mod shapes;
mod text;

use super::yaml::{FieldPath, Value};
use field::Field;
use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

/// What stands in for a credential.
pub const HIDDEN: &str = "<secret>";
/// What stands in for a credential that is not the one it is compared with.
const CHANGED: &str = "<secret, changed>";

/// Is given each credential that is found, and says what stands in for it.
type StandIn<'a> = &'a mut dyn FnMut(&str) -> &'static str;

/// Gives a Kubernetes object with each credential in it replaced. All keys stay.
pub fn hide_in_object(object: &Value) -> Value {
    hide(object, Field::Ordinary, &mut |_| HIDDEN).unwrap_or_else(|| object.clone())
}

/// Gives any text, such as a message or a file, with each credential in it replaced.
pub fn hide_in_text(text: &str) -> Cow<'_, str> {
    match credentials_in(text).as_slice() {
        [] => text.into(),
        ranges => replace(text, ranges, &mut |_| HIDDEN).into(),
    }
}

/// Finds the bytes of a text that are credentials. The ranges are in order and do not touch.
fn credentials_in(text: &str) -> Vec<Range<usize>> {
    text::credentials(text, Field::Ordinary)
}

/// As [`credentials_in`], for a caller that shows only `line` of a document. The rest is read only
/// if it may tell something about that line.
pub fn credentials_for_line(document: &str, line: Range<usize>) -> Vec<Range<usize>> {
    // A variable's name, or a flag, may be on the line before its value.
    let before = document[..line.start].trim_end_matches('\n');
    let start = before.rfind('\n').unwrap_or(0);
    let near = &document[start..line.end];
    let may_hold_secret = document.contains("Secret") || document.contains("stringData");
    if may_hold_secret || names::mentions_credential(near) {
        return credentials_in(document);
    }
    let found = credentials_in(&document[line.clone()]).into_iter();
    found
        .map(|own| line.start + own.start..line.start + own.end)
        .collect()
}

/// One side of a change to a field.
pub struct Side<'a> {
    /// The whole object, since the fields around a value tell what it is.
    pub object: &'a Value,
    /// The value of the field, if this side has it.
    pub value: &'a mut Option<Value>,
}

/// Hides the credentials in both sides of a change, and marks those of `after` that changed.
pub fn hide_in_change(path: &FieldPath, before: Side<'_>, after: Side<'_>) {
    let field = before.field_at(path).max(after.field_at(path));
    if field == Field::SecretData {
        let stand_in = if before.value.is_some() {
            CHANGED
        } else {
            HIDDEN
        };
        *before.value = before.value.as_ref().map(|_| HIDDEN.into());
        *after.value = after.value.as_ref().map(|_| stand_in.into());
        return;
    }

    let mut earlier = HashSet::new();
    hide_in_place(before.value, field, &mut |credential| {
        earlier.insert(credential.to_owned());
        HIDDEN
    });
    let original = after.value.clone();
    hide_in_place(after.value, field, &mut |credential| {
        if earlier.is_empty() || earlier.contains(credential) {
            HIDDEN
        } else {
            CHANGED
        }
    });
    // The same credentials in other places would otherwise look like no change.
    if before.value == after.value {
        *after.value = original;
        hide_in_place(after.value, field, &mut |_| CHANGED);
    }
}

impl Side<'_> {
    fn field_at(&self, path: &FieldPath) -> Field {
        match self.value.as_ref() {
            Some(value) => Field::at(self.object, path, value),
            None => Field::Documentation,
        }
    }
}

fn hide_in_place(value: &mut Option<Value>, field: Field, stand_in: StandIn<'_>) {
    if let Some(shown) = value
        && let Some(hidden) = hide(shown, field, stand_in)
    {
        *shown = hidden;
    }
}

/// Gives none if the value holds no credential, so that nothing is copied.
fn hide(value: &Value, field: Field, stand_in: StandIn<'_>) -> Option<Value> {
    if value.is_map() {
        let mut hidden = Vec::new();
        for entry in value.entries() {
            let inner = field.of_key(value, &entry.key);
            if let Some(replacement) = hide(&entry.value, inner, stand_in) {
                hidden.push((entry.key.as_str(), replacement));
            }
        }
        return (!hidden.is_empty()).then(|| value.with_all(hidden));
    }
    if value.is_list() {
        let mut copy: Option<Vec<Value>> = None;
        for (index, item) in value.items().iter().enumerate() {
            if let Some(replacement) = hide(item, field.of_item(value, index), stand_in) {
                copy.get_or_insert_with(|| value.items().to_vec())[index] = replacement;
            }
        }
        return copy.map(Value::list);
    }
    if field.is_credential(value) {
        return Some(stand_in(&value.to_string()).into());
    }
    let ranges = text::credentials(value.as_str()?, field);
    (!ranges.is_empty()).then(|| replace(value.text(), &ranges, stand_in).as_str().into())
}

fn replace(text: &str, ranges: &[Range<usize>], stand_in: StandIn<'_>) -> String {
    let mut hidden = String::new();
    let mut copied = 0;
    for range in ranges {
        hidden.push_str(&text[copied..range.start]);
        hidden.push_str(stand_in(&text[range.clone()]));
        copied = range.end;
    }
    hidden + &text[copied..]
}

#[cfg(test)]
mod tests;
