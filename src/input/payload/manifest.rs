use super::steering::Steering;
use crate::common::SourceMap;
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
    /// This is set if `content` is a rendered template, or has had its placeholders filled.
    pub source_map: Option<SourceMap>,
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
    /// Makes a file of `release-manifests/` whose text is as its author wrote it.
    pub fn new(name: String, path: String, content: Arc<ManifestText>) -> Self {
        Self {
            position: Position::parse(&name),
            name,
            path,
            is_own: false,
            content,
            source_map: None,
        }
    }

    /// Makes a file that is no part of a payload, so that a finding can point into it.
    pub fn of_text(path: &str, text: &str) -> Arc<Self> {
        let content = Arc::new(ManifestText::unparsed(text.into()));
        Arc::new(Self::new(String::new(), path.into(), content))
    }

    /// The file's name stands in where it names no component.
    pub fn component(&self) -> &str {
        self.position
            .as_ref()
            .map_or(&self.name, |position| &position.component)
    }

    /// Returns the text as its author wrote it, before templates and placeholders are filled.
    pub fn written_text(&self) -> &str {
        self.source_map
            .as_ref()
            .map_or(&self.content.text, SourceMap::written)
    }

    /// Returns where a part of the parsed text is in [`Self::written_text`].
    pub fn written_span(&self, span: Span) -> Span {
        self.source_map
            .as_ref()
            .map_or(span, |map| map.written_span(span))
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

#[derive(Clone)]
pub struct Manifest {
    pub id: ResourceId,
    pub object: Value,
    pub file: Arc<File>,
    pub steering: Steering,
    /// Where its document is in the parsed text of its file.
    pub document: Span,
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
}
