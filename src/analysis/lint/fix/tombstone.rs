//! Writes the manifest that deletes an object from clusters.

use super::{layout, text_edit};
use crate::common::resource::ResourceId;
use crate::input::payload::{Manifest, annotation};

/// Returns a file's text with a tombstone for `manifest` at its end, unless the file has the object
/// already. The operator refuses a file that has one twice.
pub fn append(text: &str, manifest: &Manifest) -> Option<String> {
    let appended = with_tombstone(text, manifest);
    let documents = text_edit::documents(&appended)?;
    let same = documents
        .iter()
        .filter(|document| ResourceId::of(document) == manifest.id);
    (same.count() == 1).then_some(appended)
}

/// The tombstone is for the same profiles and feature sets. It has no capability, since a tombstone
/// that has one would turn it on.
fn with_tombstone(text: &str, manifest: &Manifest) -> String {
    let line_end = layout::line_end(text);
    let mut lines = String::from(text);
    if !text.is_empty() && !text.ends_with('\n') {
        lines += line_end;
    }
    if !text.trim().is_empty() && !text.trim_end().ends_with("\n---") {
        lines.extend(["---", line_end]);
    }
    let object = &manifest.object;
    for key in ["apiVersion", "kind"] {
        lines += &layout::block_entry(key, &object[key], 0, line_end);
    }
    lines.extend(["metadata:", line_end]);
    for key in ["name", "namespace"] {
        if let Some(value) = object["metadata"].get(key) {
            lines += &layout::block_entry(key, value, 2, line_end);
        }
    }
    lines.extend(["  annotations:", line_end]);
    let dropped = [
        annotation::CAPABILITY,
        annotation::CREATE_ONLY,
        annotation::DELETE,
    ];
    for entry in manifest.steering.entries() {
        if annotation::steers(&entry.key) && !dropped.contains(&entry.key.as_str()) {
            lines += &layout::block_entry(&entry.key, &entry.value, 4, line_end);
        }
    }
    lines + &layout::block_entry(annotation::DELETE, &"true".into(), 4, line_end)
}
