//! A line and column in a file, with the text that stands there.

use super::words;
use super::yaml::{Span, line_at};
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt;
use std::ops::Range;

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
    /// The excerpt is taken from `quotable` only, so that a neighbour on the same line stays unseen.
    pub fn new(path: &str, text: &str, span: Span, quotable: Option<Span>, label: String) -> Self {
        const CONTEXT: usize = 100;
        let start = text.floor_char_boundary(span.range().start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let excerpt = quotable
            .map(Span::range)
            .filter(|quotable| quotable.contains(&start))
            .map(|quotable| {
                let line_end = text[start..]
                    .find(['\r', '\n'])
                    .map_or(text.len(), |length| start + length);
                let from = text.floor_char_boundary(
                    line_start
                        .max(quotable.start)
                        .max(start.saturating_sub(CONTEXT)),
                );
                let to = text.floor_char_boundary(line_end.min(quotable.end).min(start + CONTEXT));
                let end = text.floor_char_boundary(span.range().end.clamp(start, to));
                let [before, marked, after] = [from..start, start..end, end..to]
                    .map(|part| words::printable(&text[part].replace('\t', " ")).into_owned());
                Excerpt {
                    marked: before.len()..before.len() + marked.len(),
                    text: before + &marked + &after,
                }
            });
        Self {
            file: path
                .rsplit(['/', std::path::MAIN_SEPARATOR])
                .next()
                .unwrap_or(path)
                .into(),
            path: path.into(),
            line: line_at(text, start),
            column: text[line_start..start].chars().count() + 1,
            label,
            excerpt,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path, self.line)
    }
}
