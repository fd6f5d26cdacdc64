//! Turns the remedies of findings into changes to the files of a repository. Nothing is written
//! here.

mod layout;
mod patch;
#[cfg(test)]
mod tests;
mod text_edit;
mod tombstone;

pub use super::remedy::Remedy;
pub use patch::FileChange;

use super::remedy::{Action, Edit};
use crate::common::yaml::FieldPath;
use crate::input::payload::{Manifest, RevisionFiles};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use text_edit::DocumentText;

/// Generators say so in a comment within this many lines of the top.
const HEADER_LINES: usize = 20;

/// These are the manifests that a repository ships at the head, with the edits made so far.
pub struct Draft<'a> {
    head: BTreeMap<&'a str, &'a str>,
    base_paths: BTreeSet<&'a str>,
    edited: BTreeMap<String, String>,
    /// A field is edited once, since a second remedy was worked out for its old state.
    touched: Vec<Touched>,
}

struct Touched {
    file: String,
    document: usize,
    field: FieldPath,
}

/// An obstacle is why a remedy cannot be carried out.
#[derive(Clone, PartialEq, Eq)]
pub enum Obstacle {
    /// The repository does not ship the file.
    OtherRepository,
    Vendored(String),
    Generated(String),
    Layout(String),
    /// An earlier remedy has changed the field.
    AlreadyEdited,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherRepository => write!(f, "the file belongs to another repository"),
            Self::Vendored(path) => write!(
                f,
                "{path} is vendored, so change it upstream and vendor it again"
            ),
            Self::Generated(path) => write!(
                f,
                "{path} is generated, so change its source and generate it again"
            ),
            Self::Layout(path) => write!(
                f,
                "{path} cannot be edited safely there, so edit it by hand"
            ),
            Self::AlreadyEdited => write!(f, "another fix has changed the same field"),
        }
    }
}

impl<'a> Draft<'a> {
    /// Starts from the head's files, unedited.
    pub fn new(files: &'a RevisionFiles) -> Self {
        let mut head = BTreeMap::new();
        for file in &files.head {
            if let Ok(text) = str::from_utf8(&file.bytes) {
                head.insert(file.path.as_str(), text);
            }
        }
        Self {
            head,
            base_paths: files.base.iter().map(|file| file.path.as_str()).collect(),
            edited: BTreeMap::new(),
            touched: Vec::new(),
        }
    }

    /// Makes all of a remedy's edits, or none of them.
    pub fn apply(&mut self, remedy: &Remedy) -> Result<(), Obstacle> {
        let touched: Vec<Touched> = remedy.edits.iter().filter_map(Touched::by).collect();
        for new in &touched {
            if self.touched.iter().any(|old| old.overlaps(new)) {
                return Err(Obstacle::AlreadyEdited);
            }
        }
        let mut texts: BTreeMap<String, String> = BTreeMap::new();
        for edit in &remedy.edits {
            let path = self.file_for(edit)?;
            let earlier = texts.get(&path).or_else(|| self.edited.get(&path));
            let text = earlier
                .map(String::as_str)
                .or_else(|| self.head.get(&*path).copied());
            let edited = edited_text(text.unwrap_or_default(), edit);
            texts.insert(path.clone(), edited.ok_or(Obstacle::Layout(path))?);
        }
        self.edited.extend(texts);
        self.touched.extend(touched);
        Ok(())
    }

    /// Returns the files that differ from the head's, and starts again from those.
    pub fn take_changes(&mut self) -> Vec<FileChange> {
        self.touched.clear();
        let mut changes = Vec::new();
        for (path, after) in std::mem::take(&mut self.edited) {
            let before = self.head.get(&*path).map(|&text| text.to_owned());
            if before.as_ref() != Some(&after) {
                changes.push(FileChange {
                    path,
                    before,
                    after,
                });
            }
        }
        changes
    }

    fn file_for(&self, edit: &Edit) -> Result<String, Obstacle> {
        let file = &edit.manifest.file;
        if edit.action == Action::AddTombstone {
            return self.file_for_tombstone(&file.path);
        }
        let text = self.head.get(&*file.path);
        // The base's file has the same path, and may have other documents.
        let text = text.filter(|text| text.trim_end() == file.written_text().trim_end());
        check_editable(&file.path, text.ok_or(Obstacle::OtherRepository)?)?;
        Ok(file.path.clone())
    }

    /// A tombstone goes into the file that held the object, or else into a new one beside the
    /// manifests that the author writes.
    fn file_for_tombstone(&self, path: &str) -> Result<String, Obstacle> {
        let text = self.head.get(path).copied();
        if text.is_none() && !self.base_paths.contains(path) {
            return Err(Obstacle::OtherRepository);
        }
        let obstacle = match check_editable(path, text.unwrap_or_default()) {
            Ok(()) if !path.ends_with(".json") => return Ok(path.into()),
            Ok(()) => Obstacle::Layout(path.into()),
            Err(obstacle) => obstacle,
        };
        let mut own = self
            .head
            .iter()
            .filter(|(path, text)| check_editable(path, text).is_ok());
        let (neighbour, _) = own.next().ok_or(obstacle)?;
        let folder = neighbour.trim_end_matches(|character| character != '/');
        let name = path.rsplit('/').next().unwrap_or(path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        Ok(format!("{folder}{stem}-tombstone.yaml"))
    }
}

impl Remedy {
    /// Says whether it does nothing but add tombstones.
    pub fn only_adds_tombstones(&self) -> bool {
        self.edits
            .iter()
            .all(|edit| edit.action == Action::AddTombstone)
    }
}

impl Touched {
    fn by(edit: &Edit) -> Option<Self> {
        let field = match &edit.action {
            Action::Set { path, .. } | Action::RenameKey { path, .. } | Action::Remove { path } => {
                path.clone()
            }
            Action::AddTombstone => return None,
        };
        Some(Self {
            file: edit.manifest.file.path.clone(),
            document: document_index(&edit.manifest)?,
            field,
        })
    }

    fn overlaps(&self, other: &Self) -> bool {
        let (own, others) = (&self.field.0, &other.field.0);
        self.file == other.file
            && self.document == other.document
            && (own.starts_with(others) || others.starts_with(own))
    }
}

fn document_index(manifest: &Manifest) -> Option<usize> {
    let mut documents = manifest.file.content.documents.as_ref().ok()?.iter();
    documents.position(|document| document.span == manifest.document)
}

fn edited_text(text: &str, edit: &Edit) -> Option<String> {
    if edit.action == Action::AddTombstone {
        return tombstone::append(text, &edit.manifest);
    }
    let document = DocumentText::new(text, document_index(&edit.manifest)?)?;
    if document.root()["kind"] != edit.manifest.object["kind"] {
        return None;
    }
    match &edit.action {
        Action::Set { path, value } => document.set(path, value),
        Action::RenameKey { path, key } => document.rename_key(path, key),
        Action::Remove { path } => document.remove(path),
        Action::AddTombstone => None,
    }
}

/// An edit to a vendored or generated file would be lost when it is next made.
fn check_editable(path: &str, text: &str) -> Result<(), Obstacle> {
    const HEADERS: [&str; 5] = [
        "do not edit",
        "do not modify",
        "generated by",
        "autogenerated",
        "auto-generated",
    ];
    const GENERATORS: [&str; 2] = [
        "controller-gen.kubebuilder.io/version",
        "api.openshift.io/merged-by-featuregates",
    ];
    if path.split('/').any(|part| part == "vendor") {
        return Err(Obstacle::Vendored(path.into()));
    }
    let comments = text
        .lines()
        .take(HEADER_LINES)
        .filter(|line| line.starts_with('#'));
    let header = comments.collect::<String>().to_lowercase();
    if path.contains("zz_generated")
        || HEADERS.iter().any(|words| header.contains(words))
        || GENERATORS.iter().any(|key| text.contains(key))
    {
        return Err(Obstacle::Generated(path.into()));
    }
    Ok(())
}
