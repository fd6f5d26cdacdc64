//! Where in its file a field of a manifest is.

use super::{File, Manifest, annotation};
use crate::common::Place;
use crate::common::resource::kind;
use crate::common::yaml::{FieldPath, Span};
use std::sync::Arc;

/// A location is a part of a file. It becomes a [`Place`], with a line and a column, only when it
/// is shown, since most never are.
#[derive(Clone)]
pub struct Location {
    file: Arc<File>,
    span: Span,
    /// The part of the file that may be quoted.
    quotable: Option<Span>,
    label: String,
}

impl Location {
    /// Adds the words that are printed under the quoted text.
    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            ..self
        }
    }

    /// Works out the line, the column and the quoted text, in the file as its author wrote it.
    pub fn place(&self) -> Place {
        let file = &self.file;
        let quotable = self.quotable.map(|span| file.written_span(span));
        Place::new(
            &file.path,
            file.written_text(),
            file.written_span(self.span),
            quotable,
            self.label.clone(),
        )
    }

    /// Says whether both point at the same text, whatever their labels.
    pub fn is_same(&self, other: &Self) -> bool {
        self.span == other.span && self.file.path == other.file.path
    }

    /// Returns the file that it points into.
    pub fn file(&self) -> &File {
        &self.file
    }
}

impl File {
    /// Points at a byte of the parsed text, and quotes nothing.
    pub fn location(self: &Arc<Self>, offset: usize) -> Location {
        Location {
            file: self.clone(),
            span: Span::new(offset..offset),
            quotable: None,
            label: String::new(),
        }
    }

    /// Points at a part of a file that holds no secret, and quotes its line.
    pub fn quoted_location(self: &Arc<Self>, span: Span) -> Location {
        Location {
            span,
            quotable: Some(Span::new(0..self.content.text.len())),
            ..self.location(0)
        }
    }
}

impl Manifest {
    /// Points at the manifest's name.
    pub fn name_location(&self, label: impl Into<String>) -> Location {
        self.span_location(self.object.at("metadata.name").span)
            .labelled(label)
    }

    /// Points at an annotation, or at the manifest's name if it has no such annotation.
    pub fn annotation_location(&self, key: &str, label: impl Into<String>) -> Location {
        match self.steering.get(key) {
            Some(_) => self.location(&FieldPath::annotation(key)).labelled(label),
            None => self.name_location(label),
        }
    }

    /// Points at a field: at its value if that is a short scalar, and otherwise at its key. For a
    /// field that is absent, it points at the key of the nearest parent.
    pub fn location(&self, path: &FieldPath) -> Location {
        let stop = path.follow(&self.object);
        let value = stop.value;
        let is_short =
            !value.is_map() && !value.is_list() && !value.is_null() && !value.text().contains('\n');
        let is_secret = self.id.is(kind::SECRET) && !annotation::steers(path.last_key());
        if stop.depth == path.0.len() && is_short && !is_secret {
            return self.span_location(stop.value_span);
        }
        self.key_location(path)
    }

    /// Points at the key of a field, or at that of the nearest parent if the field is absent.
    pub fn key_location(&self, path: &FieldPath) -> Location {
        let stop = path.follow(&self.object);
        let stops_at_metadata = stop.depth == 1 && path.0.len() > 1 && path.is_under("metadata");
        if stop.key_span.is_empty() || stops_at_metadata {
            return self.name_location("");
        }
        self.span_location(stop.key_span)
    }

    fn span_location(&self, span: Span) -> Location {
        Location {
            span,
            quotable: Some(self.quotable_around(span)),
            ..self.file.location(0)
        }
    }

    /// A Secret's line is quoted only up to the span, and only where no other field can share it.
    fn quotable_around(&self, span: Span) -> Span {
        if !self.id.is(kind::SECRET) {
            return self.document;
        }
        let start = self.document.range().start;
        let before = self.file.content.text.get(start..span.range().start);
        match before.and_then(|text| text.lines().last()) {
            Some(line) if !line.contains(['{', ',']) => Span::new(start..span.range().end),
            _ => span,
        }
    }
}
