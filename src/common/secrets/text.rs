//! Finds the credentials inside a text, which may itself be a YAML or JSON file.

use super::field::Field;
use super::{assignments, names, shapes};
use crate::common::yaml::{self, Value};
use memchr::memmem::Finder;
use std::ops::Range;
use std::sync::LazyLock;

/// How many files inside files are opened. Those below are still searched as plain text.
const DEEPEST_FILE: usize = 4;

/// Finds the bytes of `text` that are credentials, in order and with no two ranges touching.
pub fn credentials(text: &str, field: Field) -> Vec<Range<usize>> {
    credentials_at_depth(text, field, 0)
}

fn credentials_at_depth(text: &str, field: Field, depth: usize) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    match field {
        Field::Documentation => return found,
        Field::Schema => shapes::find(text, &mut found),
        Field::Proxy if !text.contains("://") => found.extend(shapes::password_in(text)),
        _ => {}
    }
    if field != Field::Schema {
        for document in documents(text) {
            for inner in credentials_of_document(&text[document.clone()], depth) {
                found.push(document.start + inner.start..document.start + inner.end);
            }
        }
    }
    tidied(text, found)
}

/// Splits a text before each line that separates YAML documents. Most texts are one document.
fn documents(text: &str) -> Vec<Range<usize>> {
    static SEPARATOR: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("\n---\n"));
    let mut documents = Vec::new();
    let mut start = 0;
    for newline in SEPARATOR.find_iter(text.as_bytes()) {
        documents.push(start..newline + 1);
        start = newline + 1;
    }
    documents.push(start..text.len());
    documents
}

fn credentials_of_document(text: &str, depth: usize) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if is_lone_crd(text) {
        return found;
    }
    shapes::find(text, &mut found);
    if !names::mentions_credential(text) {
        return found;
    }
    assignments::find(text, &mut found);
    let may_be_file = text.contains(':') && (text.contains('\n') || text.starts_with(['{', '[']));
    if may_be_file && depth < DEEPEST_FILE {
        let mut file = File {
            text,
            depth,
            values_left: text.len(),
            found: &mut found,
        };
        for document in yaml::read_stream(text, "").unwrap_or_default() {
            if document.is_map() || document.is_list() {
                file.search(&document, Field::Ordinary);
            }
        }
    }
    found
}

/// Payloads carry megabytes of CRDs inside ConfigMaps. They only describe credentials, at times
/// with examples, so they are not searched.
fn is_lone_crd(text: &str) -> bool {
    static KIND: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("\nkind: "));
    let mut kinds = KIND.find_iter(text.as_bytes());
    let is_crd = kinds
        .next()
        .is_some_and(|at| text[at..].starts_with("\nkind: CustomResourceDefinition\n"));
    is_crd && kinds.next().is_none() && !text.starts_with("kind: ")
}

/// A text that was read as YAML or JSON, and the credentials found in it so far.
struct File<'a> {
    text: &'a str,
    depth: usize,
    /// Aliases can make a small file hold millions of values, which are repeats of a few.
    values_left: usize,
    found: &'a mut Vec<Range<usize>>,
}

impl File<'_> {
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
