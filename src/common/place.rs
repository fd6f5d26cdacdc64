//! A line and column in a file, with the text that stands there.

use super::yaml::{Span, line_at};
use super::{secrets, words};
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt;
use std::ops::Range;

/// How many bytes are quoted on each side of the place.
const CONTEXT: usize = 100;
/// A document up to this size is searched whole for credentials. Of a longer one, only the text
/// near the place is, since it is searched again for each place.
const MOST_SEARCHED: usize = 4 << 10;

/// A position in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Place {
    /// The base name.
    pub file: String,
    pub path: String,
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub label: String,
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
}

/// Part of a line, safe to print, and the bytes of it that are meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub text: String,
    pub marked: Range<usize>,
}

impl Place {
    /// Finds the line and column of `span` in `text`. The excerpt is taken from `quotable` only,
    /// and shows no credential.
    pub fn new(path: &str, text: &str, span: Span, quotable: Option<Span>, label: String) -> Self {
        let start = text.floor_char_boundary(span.range().start);
        let name = path.rsplit(['/', std::path::MAIN_SEPARATOR]).next();
        Self {
            file: name.unwrap_or(path).into(),
            path: path.into(),
            line: line_at(text, start),
            column: text[line_start(text, start)..start].chars().count() + 1,
            label,
            excerpt: quotable.and_then(|quotable| Excerpt::new(text, span, quotable)),
        }
    }
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

impl Excerpt {
    fn new(text: &str, span: Span, quotable: Span) -> Option<Self> {
        let quotable = quotable.range();
        let start = text.floor_char_boundary(span.range().start);
        if !quotable.contains(&start) {
            return None;
        }
        let searched = if quotable.len() <= MOST_SEARCHED {
            quotable
        } else {
            quotable.start.max(start.saturating_sub(10 * CONTEXT))
                ..quotable.end.min(start + 10 * CONTEXT)
        };
        let offset = text.floor_char_boundary(searched.start);
        let text = &text[offset..text.floor_char_boundary(searched.end).max(start)];
        let start = start - offset;

        let line_end = text[start..].find(['\r', '\n']);
        let line_end = line_end.map_or(text.len(), |length| start + length);
        let from = line_start(text, start).max(start.saturating_sub(CONTEXT));
        let from = text.floor_char_boundary(from);
        let to = text.floor_char_boundary(line_end.min(start + CONTEXT));
        let end = span.range().end.saturating_sub(offset).clamp(start, to);
        let end = text.floor_char_boundary(end);

        let credentials = secrets::credentials_for_line(text, line_start(text, start)..line_end);
        let before = shown(text, from..start, &credentials);
        let marked = shown(text, start..end, &credentials);
        let after = shown(text, end..to, &credentials);
        Some(Self {
            marked: before.len()..before.len() + marked.len(),
            text: before + &marked + &after,
        })
    }
}

/// Gives a part of `text` that is safe to print, with its share of each credential hidden.
fn shown(text: &str, part: Range<usize>, credentials: &[Range<usize>]) -> String {
    let mut shown = String::new();
    let mut copied = part.start;
    for credential in credentials {
        let start = credential.start.max(part.start);
        let end = credential.end.min(part.end);
        if start < end {
            shown.push_str(&text[copied..start]);
            shown.push_str(secrets::HIDDEN);
            copied = end;
        }
    }
    shown.push_str(&text[copied..part.end]);
    words::printable(&shown.replace('\t', " ")).into_owned()
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path, self.line)
    }
}
