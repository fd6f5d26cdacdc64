use super::steering::{Steering, annotation};
use crate::common::Place;
use crate::common::resource::{ResourceId, kind};
use crate::common::yaml::{Document, ManifestText, Span, SyntaxError, Value};
use std::collections::HashSet;
use std::sync::Arc;

pub struct File {
    pub name: String,
    pub path: String,
    /// From `manifests/`, the operator's own folder.
    pub is_own: bool,
    pub position: Option<Position>,
    /// Shared between payloads that hold the same file.
    pub content: Arc<ManifestText>,
}

/// What a name that starts `0000_<digits>_<component>_` says.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    /// Compared as text: `5` is not `05`.
    pub run_level: String,
    pub component: String,
}

impl Position {
    pub fn parse(name: &str) -> Option<Self> {
        let (run_level, rest) = name.strip_prefix("0000_")?.split_once('_')?;
        let (component, _) = rest.split_once('_')?;
        let all = |text: &str, test: fn(&u8) -> bool| {
            !text.is_empty() && text.as_bytes().iter().all(test)
        };
        let fits = all(run_level, u8::is_ascii_digit)
            && component
                .split('-')
                .all(|w| all(w, u8::is_ascii_alphanumeric));
        fits.then(|| Self {
            run_level: run_level.into(),
            component: component.into(),
        })
    }
}

impl File {
    pub fn new(name: String, path: String, is_own: bool, content: Arc<ManifestText>) -> Arc<Self> {
        Arc::new(Self {
            position: Position::parse(&name),
            name,
            path,
            is_own,
            content,
        })
    }

    /// The file's name stands in where it names no component.
    pub fn component(&self) -> &str {
        self.position
            .as_ref()
            .map_or(&self.name, |position| &position.component)
    }

    /// A place that is not quoted.
    pub fn location(self: &Arc<Self>, offset: usize) -> Location {
        Location {
            file: self.clone(),
            span: Span::new(offset..offset),
            quotable: None,
            label: String::new(),
        }
    }

    pub(super) fn manifests(self: &Arc<Self>) -> Result<Vec<Arc<Manifest>>, SyntaxError> {
        let mut ids = HashSet::new();
        let read = |document| {
            let manifest = Manifest::new(self.clone(), document)?;
            if !ids.insert(manifest.id.clone()) {
                let cause = format!("{} is defined twice in this file", manifest.id.short());
                return Err(SyntaxError::new(
                    manifest.object.at("metadata.name").span.range().start,
                    cause,
                ));
            }
            Ok(Arc::new(manifest))
        };
        self.content
            .documents
            .as_ref()
            .map_err(Clone::clone)?
            .iter()
            .map(read)
            .collect()
    }
}

pub struct Manifest {
    pub id: ResourceId,
    pub object: Value,
    pub file: Arc<File>,
    pub steering: Steering,
    document: Span,
}

/// A place in a file whose line is not yet worked out, since most are never shown.
#[derive(Clone)]
pub struct Location {
    file: Arc<File>,
    span: Span,
    quotable: Option<Span>,
    label: String,
}

impl Location {
    pub fn place(&self) -> Place {
        Place::new(
            &self.file.path,
            &self.file.content.text,
            self.span,
            self.quotable,
            self.label.clone(),
        )
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.span == other.span && self.file.path == other.file.path
    }

    pub fn file(&self) -> &File {
        &self.file
    }
}

impl Manifest {
    fn new(file: Arc<File>, document: &Document) -> Result<Self, SyntaxError> {
        let object = &document.value;
        let id = ResourceId::of(object);
        let version = &object["apiVersion"];
        let (at, cause) = if !object.is_map() {
            (object, "a document must be a map with a kind and a name")
        } else if id.kind.is_empty() {
            (
                object.get("kind").unwrap_or(object),
                "this document has no `kind`",
            )
        } else if !(version.is_null()
            || version
                .as_str()
                .is_some_and(|text| text.matches('/').count() < 2))
        {
            (
                version,
                "`apiVersion` must be a string of the form GROUP/VERSION",
            )
        } else if id.name.is_empty() {
            (
                object["metadata"].get("name").unwrap_or(object),
                "this document has no string for `metadata.name`",
            )
        } else {
            return Ok(Self {
                id,
                steering: Steering::of(object),
                object: object.clone(),
                file,
                document: document.span,
            });
        };
        Err(SyntaxError::new(at.span.range().start, cause))
    }

    pub fn api_version(&self) -> &str {
        self.object["apiVersion"].text()
    }

    /// The API version without its group.
    pub fn version(&self) -> &str {
        self.api_version().rsplit('/').next().unwrap_or_default()
    }

    /// The `status.featureGates` of a FeatureGate that lists the gates of one profile and feature set.
    pub fn gate_listing(&self) -> &[Value] {
        if self.id.is(kind::FEATURE_GATE) {
            self.object.at("status.featureGates").items()
        } else {
            &[]
        }
    }

    /// The document as its file has it.
    pub fn text(&self) -> &str {
        &self.file.content.text[self.document.range()]
    }

    /// Tells this manifest from every other that is loaded, for as long as it is.
    pub fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// Points at part of this manifest, or at its name if that part is absent.
    pub fn location(&self, span: Span, label: impl Into<String>) -> Location {
        let span = if span.is_empty() {
            self.object.at("metadata.name").span
        } else {
            span
        };
        let line = self.text().get(
            ..span
                .range()
                .start
                .saturating_sub(self.document.range().start),
        );
        let is_block = line
            .and_then(|before| before.lines().last())
            .is_some_and(|line| !line.contains(['{', ',']));
        // A Secret's line is quoted only where nothing else can share it.
        let quotable = match self.id.is(kind::SECRET) {
            true if is_block => Span::new(self.document.range().start..span.range().end),
            true => span,
            false => self.document,
        };
        Location {
            file: self.file.clone(),
            span,
            quotable: Some(quotable),
            label: label.into(),
        }
    }

    pub fn name_location(&self, label: impl Into<String>) -> Location {
        self.location(Span::default(), label)
    }

    /// Points at a scalar under a path of keys, or at the key of anything else.
    pub fn field_location(&self, path: &str, label: impl Into<String>) -> Location {
        let (parent, key) = path
            .rsplit_once('.')
            .map_or((&self.object, path), |(up, key)| (self.object.at(up), key));
        self.entry_location(parent, key, label)
    }

    pub fn annotation_location(&self, key: &str, label: impl Into<String>) -> Location {
        self.entry_location(self.object.at("metadata.annotations"), key, label)
    }

    pub fn entry_location(&self, parent: &Value, key: &str, label: impl Into<String>) -> Location {
        let span = parent.entry(key).map(|entry| {
            let value = &entry.value;
            let is_long =
                value.is_map() || value.is_list() || value.is_null() || value.text().contains('\n');
            let is_secret = self.id.is(kind::SECRET) && !annotation::steers(key);
            if is_long || is_secret {
                entry.key_span
            } else {
                value.span
            }
        });
        self.location(span.unwrap_or_default(), label)
    }
}
