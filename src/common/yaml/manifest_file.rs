//! Cuts a manifest file into documents as Kubernetes' YAML-or-JSON decoder does.

use super::outline::Outline;
use super::schemas::Schemas;
use super::tree::{Builder, Dialect, json_values};
use super::{Span, SyntaxError, Value, go_syntax};
use crate::common::limits;
use std::borrow::Cow;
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
    pub documents: Result<Vec<Document>, SyntaxError>,
    /// Set if the file starts as JSON but only reads as YAML, which older operators do not try.
    pub json_fault: Option<SyntaxError>,
}

impl ManifestText {
    pub fn parse(bytes: Vec<u8>) -> Self {
        Self::parse_sharing(bytes, None)
    }

    /// Holds a text without parsing it.
    pub fn unparsed(text: String) -> Self {
        Self {
            text,
            documents: Ok(Vec::new()),
            json_fault: None,
        }
    }

    /// Parses a file, and takes each block of a CRD's schema from `schemas` if it is there.
    pub fn parse_sharing(mut bytes: Vec<u8>, schemas: Option<&mut Schemas>) -> Self {
        // The decoder's line reader ends every line, which shows in a block scalar at the end of a file.
        if bytes.last() != Some(&b'\n') {
            bytes.push(b'\n');
        }
        let (text, not_utf8) = match String::from_utf8(bytes) {
            Ok(text) => (text, None),
            Err(error) => (
                String::from_utf8_lossy(error.as_bytes()).into(),
                Some(error.utf8_error().valid_up_to()),
            ),
        };
        let (mut parts, mut json_fault, mut yaml_from) = (Vec::new(), None, Some(0));
        if text.trim_start().starts_with('{')
            && text.len() - text.trim_start().len() < JSON_LOOKAHEAD
        {
            (parts, json_fault) = json_values(&text);
            yaml_from = json_fault
                .as_ref()
                .map(|_| parts.last().map_or(0, |json| json.end));
        }
        let read = || {
            if let Some(fault) = json_fault.as_ref().filter(|_| parts.len() > 1) {
                return Err(fault.clone());
            }
            let mut parts: Vec<_> = parts
                .into_iter()
                .map(|part| (part, Dialect::Json))
                .collect();
            if let Some(from) = yaml_from {
                if let Some(offset) = not_utf8 {
                    return Err(SyntaxError::new(offset, "this is not UTF-8 text"));
                }
                go_syntax::refuse_control_characters(&text, from)?;
                if let Some(documents) = schemas
                    .filter(|_| from == 0)
                    .and_then(|all| outlined(&all.outline(&text)?))
                {
                    return Ok(documents);
                }
                parts.extend(yaml_parts(&text, from)?);
            }
            documents(&text, &parts)
        };
        Self {
            documents: read(),
            json_fault,
            text,
        }
    }
}

/// go-yaml lets a comment touch what is before it. The parser does not, so each such comment is blanked in a copy.
fn documents(text: &str, parts: &[(Range<usize>, Dialect)]) -> Result<Vec<Document>, SyntaxError> {
    let mut text = Cow::Borrowed(text);
    let mut bytes_read = 0;
    loop {
        let fault = match parse_parts(&mut Builder::new(&text, limits::MANIFEST_VALUES), parts) {
            Err(fault) if fault.is_touching_comment && text[fault.offset..].starts_with('#') => {
                fault
            }
            done => return done,
        };
        bytes_read += text.len() as u64;
        if bytes_read > limits::MANIFEST_FILE.most {
            let cause = "past this tool's limit on comments with no space before them, though the operator reads them";
            return Err(SyntaxError::past_limit(fault.offset, cause));
        }
        let length = text[fault.offset..].find(['\r', '\n']).unwrap_or(1);
        text.to_mut()
            .replace_range(fault.offset..fault.offset + length, &" ".repeat(length));
    }
}

fn outlined(outline: &Outline) -> Option<Vec<Document>> {
    let mut builder = Builder::of_outline(outline);
    parse_parts(&mut builder, &yaml_parts(&outline.text, 0).ok()?)
        .ok()
        .filter(|_| builder.is_whole())
}

fn parse_parts(
    builder: &mut Builder<'_>,
    parts: &[(Range<usize>, Dialect)],
) -> Result<Vec<Document>, SyntaxError> {
    let mut documents = Vec::new();
    for (part, dialect) in parts {
        let mut events = builder.start(part.clone(), *dialect);
        if let Some(value) = builder
            .document(&mut events)?
            .filter(|value| !value.is_null())
        {
            documents.push(Document {
                value,
                span: builder.place(Span::new(part.clone())),
            });
        }
    }
    Ok(documents)
}

/// The text between lines that start with `---`, whatever YAML would make of those lines.
fn yaml_parts(text: &str, from: usize) -> Result<Vec<(Range<usize>, Dialect)>, SyntaxError> {
    let rest = &text.as_bytes()[from..];
    let later = memchr::memmem::find_iter(rest, "\n---").map(|found| from + found + 1);
    let mut parts = Vec::new();
    let mut start = from;
    for separator in rest
        .starts_with(b"---")
        .then_some(from)
        .into_iter()
        .chain(later)
    {
        let line = text[separator..]
            .split_inclusive('\n')
            .next()
            .unwrap_or_default();
        if !matches!(line[3..].trim().chars().next(), None | Some('#')) {
            return Err(SyntaxError::new(
                separator,
                "only a comment may follow `---` on its line",
            ));
        }
        // A separator with nothing before it stays in the document, for the YAML parser to read.
        if separator > start {
            parts.push((start..separator, Dialect::Go));
            start = separator + line.len();
        }
    }
    parts.push((start..text.len(), Dialect::Go));
    Ok(parts)
}
