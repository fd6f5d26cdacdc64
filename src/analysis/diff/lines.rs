//! A changed value as lines that start with `-`, `+` or a space.

use crate::common::yaml::Value;
use similar::{ChangeTag, TextDiff};

/// A list with more text than this, such as a cloud's permissions, gets a line for each item.
const LONGEST_INLINE_LIST: usize = 80;

fn is_block(value: &Value) -> bool {
    let items = value.items();
    let is_long =
        items.len() > 1 && value.texts().map(str::len).sum::<usize>() > LONGEST_INLINE_LIST;
    (value.is_map() && !value.is_empty()) || items.iter().any(Value::is_map) || is_long
}

/// The same layout in every release, since snapshots hold it.
fn layout(value: &Value) -> Vec<String> {
    let under = |head: String, value: &Value| -> Vec<String> {
        let lines = layout(value);
        match lines.as_slice() {
            [only] if !is_block(value) => vec![format!("{head} {only}")],
            _ => [head]
                .into_iter()
                .chain(lines.iter().map(|line| format!("  {line}")))
                .collect(),
        }
    };
    let item = |item: &Value| {
        let marks = std::iter::once("- ").chain(std::iter::repeat("  "));
        marks
            .zip(layout(item))
            .map(|(mark, line)| format!("{mark}{line}"))
            .collect::<Vec<_>>()
    };
    match value.as_str() {
        Some(text) if text.contains('\n') => text.lines().map(Into::into).collect(),
        // Quoted where it could be taken for something else.
        Some(text)
            if text.starts_with(char::is_alphabetic)
                && !["true", "false", "null"].contains(&text) =>
        {
            vec![text.into()]
        }
        _ if !is_block(value) => vec![serde_json::to_string(value).unwrap_or_default()],
        _ if value.is_map() => value
            .entries()
            .iter()
            .flat_map(|entry| under(format!("{}:", entry.key), &entry.value))
            .collect(),
        _ => value.items().iter().flat_map(item).collect(),
    }
}

pub fn lines(before: Option<&Value>, after: Option<&Value>) -> Vec<String> {
    let [old, new] = [before, after].map(|value| value.map(layout).unwrap_or_default());
    let [old, new] = [&old, &new].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let diff = TextDiff::from_slices(&old, &new);
    let mut lines = Vec::new();
    for (number, hunk) in diff.grouped_ops(1).iter().enumerate() {
        lines.extend((number > 0).then(|| "  ...".to_owned()));
        lines.extend(
            hunk.iter()
                .flat_map(|operation| diff.iter_changes(operation))
                .map(|change| match change.tag() {
                    ChangeTag::Delete => format!("- {}", change.value()),
                    ChangeTag::Insert => format!("+ {}", change.value()),
                    ChangeTag::Equal => format!("  {}", change.value()),
                }),
        );
    }
    lines
}
