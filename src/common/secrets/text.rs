//! Finds the credentials inside a text, which may itself be a YAML or JSON file.

use super::field::Field;
use super::{assignments, shapes};
use crate::common::yaml::{self, Value};
use std::ops::Range;

/// How many files inside files are opened. Those below are still searched as plain text.
const DEEPEST_FILE: usize = 4;

/// Finds the bytes of `text` that are credentials, in order and with no two ranges touching.
pub fn credentials(text: &str, field: Field) -> Vec<Range<usize>> {
    credentials_at_depth(text, field, 0)
}

fn credentials_at_depth(text: &str, field: Field, depth: usize) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if field == Field::Documentation {
        return found;
    }
    shapes::find(text, &mut found);
    if field == Field::Schema {
        return tidied(text, found);
    }
    if field == Field::Proxy && !text.contains("://") {
        found.extend(shapes::password_in(text));
    }
    assignments::find(text, &mut found);
    let may_be_file = text.contains(':') && (text.contains('\n') || text.starts_with(['{', '[']));
    if may_be_file && depth < DEEPEST_FILE {
        let mut file = File::searched(text, depth);
        found.retain(|range| !file.is_documentation(range));
        found.append(&mut file.found);
    }
    tidied(text, found)
}

/// A text that was read as YAML or JSON, and the credentials found in it so far.
struct File<'a> {
    text: &'a str,
    depth: usize,
    /// Aliases can make a small file hold millions of values, which are repeats of a few.
    values_left: usize,
    found: Vec<Range<usize>>,
    /// The scalars that only describe credentials, in order.
    documentation: Vec<Range<usize>>,
}

impl<'a> File<'a> {
    /// Nothing is found in a text that turns out not to be YAML or JSON.
    fn searched(text: &'a str, depth: usize) -> Self {
        let mut file = Self {
            text,
            depth,
            values_left: text.len(),
            found: Vec::new(),
            documentation: Vec::new(),
        };
        for document in yaml::read_stream(text, "").unwrap_or_default() {
            if document.is_map() || document.is_list() {
                file.search(&document, Field::Ordinary);
            }
        }
        file.documentation.sort_by_key(|scalar| scalar.start);
        file
    }

    fn is_documentation(&self, range: &Range<usize>) -> bool {
        let earlier = self
            .documentation
            .partition_point(|scalar| scalar.start <= range.start);
        let nearest = self.documentation[..earlier].last();
        nearest.is_some_and(|scalar| range.end <= scalar.end)
    }

    fn search(&mut self, value: &Value, field: Field) {
        if self.values_left == 0 {
            return;
        }
        self.values_left -= 1;
        if self.values_left == 0 {
            return self.found.push(0..self.text.len());
        }
        for entry in value.entries() {
            self.search(&entry.value, field.of_key(value, &entry.key));
        }
        for (index, item) in value.items().iter().enumerate() {
            self.search(item, field.of_item(value, index));
        }
        if !value.is_map() && !value.is_list() {
            self.search_scalar(value, field);
        }
    }

    fn search_scalar(&mut self, scalar: &Value, field: Field) {
        let span = scalar.span.range();
        if field == Field::Documentation {
            return self.documentation.push(span);
        }
        let written = self.text.get(span.clone()).unwrap_or_default();
        let content = scalar.text();
        // With escapes or indentation, the content is not in the file as it is.
        let start = written.find(content).filter(|_| !content.is_empty());
        let start = start.map(|offset| span.start + offset);
        if field.is_credential(scalar) {
            return self
                .found
                .push(start.map_or(span, |start| start..start + content.len()));
        }
        let inner = credentials_at_depth(content, field, self.depth + 1);
        match start {
            Some(start) => {
                let moved = inner.iter().map(|own| start + own.start..start + own.end);
                self.found.extend(moved);
            }
            None if inner.is_empty() => {}
            None => self.found.push(span),
        }
    }
}

/// Puts the ranges in order, joins those that touch, and leaves out the white space at their ends.
fn tidied(text: &str, mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    let mut tidy: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        let inside = text.get(range.clone()).unwrap_or_default();
        let start = range.end - inside.trim_start().len();
        let end = start + inside.trim().len();
        match tidy.last_mut() {
            _ if start == end => {}
            Some(last) if start <= last.end => last.end = last.end.max(end),
            _ => tidy.push(start..end),
        }
    }
    tidy
}
