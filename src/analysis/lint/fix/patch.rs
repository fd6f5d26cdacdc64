//! The difference between two states of some files, as lines.

use crate::common::secrets;
use crate::common::sequence;
use similar::{DiffOp, DiffTag};
use std::collections::HashSet;
use std::ops::Range;

const CONTEXT_LINES: usize = 3;

/// A file change is one file's text before and after some edits.
#[derive(Clone)]
pub struct FileChange {
    /// This starts at the root of the repository.
    pub path: String,
    /// This is absent for a new file.
    pub before: Option<String>,
    pub after: String,
}

/// A replacement puts text in place of whole lines of the old text.
pub struct Replacement {
    pub start: Point,
    pub end: Point,
    pub text: String,
}

/// A point is the place before a character. Lines and columns count from 1.
pub struct Point {
    pub line: usize,
    pub column: usize,
}

/// These are the lines of a text, and the indexes of those that hold a secret.
struct Lines<'a> {
    written: Vec<&'a str>,
    secret: HashSet<usize>,
}

impl<'a> Lines<'a> {
    fn of(text: &'a str) -> Self {
        let written: Vec<&str> = text.split_inclusive('\n').collect();
        let hidden = secrets::hide_in_text(text);
        let harmless: HashSet<&str> = hidden.lines().map(str::trim_end).collect();
        let secret = (0..written.len()).filter(|&at| !harmless.contains(written[at].trim_end()));
        Self {
            secret: secret.collect(),
            written,
        }
    }

    /// The line after the last starts at the end of the text, even if that has no line end.
    fn start_of(&self, index: usize) -> Point {
        match self.written.last() {
            Some(last) if index == self.written.len() && !last.ends_with('\n') => Point {
                line: index,
                column: last.chars().count() + 1,
            },
            _ => Point {
                line: index + 1,
                column: 1,
            },
        }
    }

    fn has_secret(&self, range: Range<usize>) -> bool {
        range.into_iter().any(|at| self.secret.contains(&at))
    }

    fn write(&self, mark: char, range: Range<usize>, diff: &mut String) {
        for at in range {
            let line = if self.secret.contains(&at) {
                "<secret>\n"
            } else {
                self.written[at]
            };
            diff.push(mark);
            diff.push_str(line);
            if !line.ends_with('\n') {
                diff.push_str("\n\\ No newline at end of file\n");
            }
        }
    }
}

impl FileChange {
    /// Returns it as `git apply` reads it. A line that holds a secret is not shown.
    pub fn unified_diff(&self) -> String {
        let (old, new) = self.lines();
        let mut diff = match self.before {
            Some(_) => format!("--- a/{0}\n+++ b/{0}\n", self.path),
            None => format!("--- /dev/null\n+++ b/{}\n", self.path),
        };
        for hunk in similar::group_diff_ops(operations(&old, &new), CONTEXT_LINES) {
            let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else {
                continue;
            };
            diff += &format!(
                "@@ -{} +{} @@\n",
                hunk_range(first.old_range().start..last.old_range().end),
                hunk_range(first.new_range().start..last.new_range().end),
            );
            for operation in hunk {
                if operation.tag() == DiffTag::Equal {
                    old.write(' ', operation.old_range(), &mut diff);
                } else {
                    old.write('-', operation.old_range(), &mut diff);
                    new.write('+', operation.new_range(), &mut diff);
                }
            }
        }
        diff
    }

    /// Returns the runs of changed lines, or nothing if one of them would show a secret.
    pub fn replacements(&self) -> Option<Vec<Replacement>> {
        let (old, new) = self.lines();
        let mut replacements = Vec::new();
        for operation in operations(&old, &new) {
            if operation.tag() == DiffTag::Equal {
                continue;
            }
            if new.has_secret(operation.new_range()) {
                return None;
            }
            replacements.push(Replacement {
                start: old.start_of(operation.old_range().start),
                end: old.start_of(operation.old_range().end),
                text: new.written[operation.new_range()].concat(),
            });
        }
        Some(replacements)
    }

    fn lines(&self) -> (Lines<'_>, Lines<'_>) {
        (
            Lines::of(self.before.as_deref().unwrap_or_default()),
            Lines::of(&self.after),
        )
    }
}

fn operations(old: &Lines<'_>, new: &Lines<'_>) -> Vec<DiffOp> {
    sequence::operations(&old.written, &new.written)
}

/// An empty range is named by the line before it.
fn hunk_range(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        length => format!("{},{length}", lines.start + 1),
    }
}
