//! Cuts a manifest file into documents as Kubernetes' YAML-or-JSON decoder does.

use super::tree::{Builder, json_values};
use super::{Fault, Span, Value};
use crate::base::limits;
use std::ops::Range;

/// How far the decoder looks for a `{`.
const JSON_LOOKAHEAD: usize = 1024;

pub struct Document {
    pub value: Value,
    pub span: Span,
}

/// One file, parsed once for every release of the operator.
pub struct ManifestText {
    pub text: String,
    pub documents: Result<Vec<Document>, Fault>,
    /// Set if the file starts as JSON but only reads as YAML, which older operators do not try.
    pub json_fault: Option<Fault>,
}

impl ManifestText {
    pub fn parse(mut bytes: Vec<u8>) -> Self {
        // The decoder's line reader ends every line, which shows in a block scalar at the end of a file.
        if bytes.last() != Some(&b'\n') {
            bytes.push(b'\n');
        }
        let (text, not_utf8) = match String::from_utf8(bytes) {
            Ok(text) => (text, None),
            Err(error) => (String::from_utf8_lossy(error.as_bytes()).into(), Some(error.utf8_error().valid_up_to())),
        };
        let (mut parts, mut json_fault, mut yaml_from) = (Vec::new(), None, Some(0));
        if text.trim_start().starts_with('{') && text.len() - text.trim_start().len() < JSON_LOOKAHEAD {
            (parts, json_fault) = json_values(&text);
            yaml_from = json_fault.as_ref().map(|_| parts.last().map_or(0, |json| json.end));
        }
        let read = || {
            if let Some(fault) = json_fault.as_ref().filter(|_| parts.len() > 1) {
                return Err(fault.clone());
            }
            if let Some(from) = yaml_from {
                if let Some(offset) = not_utf8 {
                    return Err(Fault::new(offset, "this is not UTF-8 text"));
                }
                refuse_control_characters(&text, from)?;
                parts.extend(yaml_parts(&text, from)?);
            }
            documents(&text, parts)
        };
        Self { documents: read(), json_fault, text }
    }
}

fn documents(text: &str, parts: Vec<Range<usize>>) -> Result<Vec<Document>, Fault> {
    let mut builder = Builder::new(limits::MANIFEST_VALUES);
    let mut documents = Vec::new();
    for part in parts {
        let mut events = builder.start(text, part.clone());
        if let Some(value) = builder.document(&mut events)?.filter(|value| !value.is_null()) {
            documents.push(Document { value, span: Span::new(part) });
        }
    }
    Ok(documents)
}

/// The text between lines that start with `---`, whatever YAML would make of those lines.
fn yaml_parts(text: &str, from: usize) -> Result<Vec<Range<usize>>, Fault> {
    let rest = &text.as_bytes()[from..];
    let later = memchr::memmem::find_iter(rest, "\n---").map(|found| from + found + 1);
    let mut parts = Vec::new();
    let mut start = from;
    for separator in rest.starts_with(b"---").then_some(from).into_iter().chain(later) {
        let line = text[separator..].split_inclusive('\n').next().unwrap_or_default();
        if !matches!(line[3..].trim().chars().next(), None | Some('#')) {
            return Err(Fault::new(separator, "only a comment may follow `---` on its line"));
        }
        // A separator with nothing before it stays in the document, for the YAML parser to read.
        if separator > start {
            parts.push(start..separator);
            start = separator + line.len();
        }
    }
    parts.push(start..text.len());
    Ok(parts)
}

/// go-yaml refuses these anywhere, comments included.
fn refuse_control_characters(text: &str, from: usize) -> Result<(), Fault> {
    const BLOCK: usize = 256;
    let unusual = |byte: u8| ((byte < b' ') & (byte != b'\n')) | (byte > b'~');
    let refused = |c: char| (c.is_control() && !"\t\n\r\u{85}".contains(c)) || c == '\u{fffe}' || c == '\u{ffff}';
    for (number, block) in text.as_bytes()[from..].chunks(BLOCK).enumerate() {
        // No early exit, so that the compiler checks a whole block in a few vector instructions.
        if block.iter().fold(false, |found, &byte| found | unusual(byte)) {
            let start = from + number * BLOCK;
            let starts_refused = |&offset: &usize| text.get(offset..).is_some_and(|rest| rest.starts_with(refused));
            if let Some(offset) = (start..start + block.len()).find(starts_refused) {
                return Err(Fault::new(offset, "control characters are not allowed"));
            }
        }
    }
    Ok(())
}
