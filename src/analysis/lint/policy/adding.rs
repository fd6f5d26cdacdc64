//! Adds suppressions to the text of a configuration file, and leaves the rest of it as it is.

use super::file::Suppression;
use crate::common::words;
use crate::common::yaml::{self, Entry, Value};
use std::ops::Range;

const KEY: &str = "suppressions";

/// Gives `text` with more suppressions, in the style of its own. The caller checks the result by
/// reading it, since YAML has more forms than are known here.
pub fn with_added(text: &str, new: &[Suppression]) -> Option<String> {
    let document = yaml::read_stream(text, "").ok()?.pop()?;
    let file = File { text, new };
    let edit = match document.entry(KEY) {
        Some(entry) => file.extend_list(&document, entry)?,
        None => file.add_list(&document)?,
    };
    let replacement = if text.contains("\r\n") {
        edit.replacement.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        edit.replacement
    };
    let before = text.get(..edit.range.start)?;
    let after = text.get(edit.range.end..)?;
    let last_newline = if after.is_empty() { "\n" } else { "" };
    Some(format!("{before}{replacement}{after}{last_newline}"))
}

/// An edit replaces a range of the text.
struct Edit {
    range: Range<usize>,
    replacement: String,
}

impl Edit {
    fn insert(at: usize, replacement: String) -> Self {
        Self {
            range: at..at,
            replacement,
        }
    }
}

struct File<'a> {
    text: &'a str,
    new: &'a [Suppression],
}

impl File<'_> {
    fn add_list(&self, document: &Value) -> Option<Edit> {
        if let Some(inside) = self.after_bracket(document) {
            let list = format!("\"{KEY}\": [{}], ", self.in_brackets()?);
            return Some(Edit::insert(inside, list));
        }
        let keys = document.entries().iter().map(key_start);
        let last_key = keys.max()?;
        let indent = self.indent_at(last_key);
        let list = format!("\n{indent}{KEY}:{}", self.as_lines(indent)?);
        Some(Edit::insert(self.end_of_entry(document, last_key), list))
    }

    fn extend_list(&self, document: &Value, entry: &Entry) -> Option<Edit> {
        let list = &entry.value;
        if let Some(first) = list.items().first() {
            if let Some(inside) = self.after_bracket(list) {
                return Some(Edit::insert(inside, self.in_brackets()? + ", "));
            }
            let dash = self.text[..first.span.range().start].rfind('-')?;
            let end = self.end_of_entry(document, key_start(entry));
            return Some(Edit::insert(end, self.as_lines(self.indent_at(dash))?));
        }

        let after_key = entry.key_span.range().end;
        let after_colon = after_key + self.text[after_key..].find(':')? + 1;
        let end_of_value = match self.after_bracket(list) {
            Some(inside) => inside + self.text[inside..].find(']')? + 1,
            None => after_colon + length_of_null(&self.text[after_colon..]),
        };
        if self.after_bracket(document).is_some() {
            return Some(Edit {
                range: after_colon..end_of_value,
                replacement: format!(" [{}]", self.in_brackets()?),
            });
        }
        // Only the empty value goes. Comments in and after it stay.
        let end_of_line = self.end_of_line(end_of_value);
        let old = &self.text[after_colon..end_of_line];
        let comments = old
            .find('#')
            .map(|at| old[at..].trim_end_matches([']', ' ', '\r', '\n']));
        let comments = comments.map(|text| format!(" {text}")).unwrap_or_default();
        Some(Edit {
            range: after_colon..end_of_line,
            replacement: comments + &self.as_lines(self.indent_at(key_start(entry)))?,
        })
    }

    /// Gives the place just inside a list or map that is written with brackets.
    fn after_bracket(&self, value: &Value) -> Option<usize> {
        let start = value.span.range().start;
        let bracket = match (value.is_map(), value.is_list()) {
            (true, _) => '{',
            (_, true) => '[',
            _ => return None,
        };
        let has_bracket = self.text.get(start..)?.starts_with(bracket);
        has_bracket.then_some(start + 1)
    }

    /// Finds the end of the last line of a top-level entry. Comments after that line are taken to
    /// be about what follows.
    fn end_of_entry(&self, document: &Value, key: usize) -> usize {
        let later_keys = document
            .entries()
            .iter()
            .map(key_start)
            .filter(|&at| at > key);
        let next_key = later_keys.min().unwrap_or(self.text.len());
        let mut end = key;
        let mut line_start = key;
        for line in self.text[key..next_key].split_inclusive('\n') {
            if line.starts_with("---") || line.starts_with("...") {
                break;
            }
            if !line.trim().is_empty() && !line.starts_with('#') {
                end = line_start + line.trim_end_matches(['\r', '\n']).len();
            }
            line_start += line.len();
        }
        end
    }

    fn end_of_line(&self, at: usize) -> usize {
        let length = self.text[at..].find(['\r', '\n']);
        length.map_or(self.text.len(), |length| at + length)
    }

    fn indent_at(&self, at: usize) -> &str {
        let line = self.text[..at].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start_matches(' ').len()]
    }

    /// Writes the new entries as a list with dashes. Each line has its line break before it.
    fn as_lines(&self, indent: &str) -> Option<String> {
        let mut lines = String::new();
        for line in serde_yaml::to_string(self.new).ok()?.lines() {
            lines.extend(["\n", indent, line]);
        }
        Some(lines)
    }

    /// Writes the new entries as JSON, for a list with brackets.
    fn in_brackets(&self) -> Option<String> {
        let mut entries = Vec::new();
        for suppression in self.new {
            entries.push(format!(
                "\n    {}",
                serde_json::to_string(suppression).ok()?
            ));
        }
        Some(words::joined(entries, ","))
    }
}

fn key_start(entry: &Entry) -> usize {
    entry.key_span.range().start
}

/// Measures a `null` or `~` at the start of a text, with the spaces before it.
fn length_of_null(text: &str) -> usize {
    let word = text.trim_start_matches(' ');
    let rest = word.strip_prefix("null").or(word.strip_prefix('~'));
    rest.map_or(0, |rest| text.len() - rest.len())
}
