//! The objects in the files of a dump.

use crate::common::yaml::{self, Value};
use crate::common::{Result, files};
use crate::input::source::dump::{self, DumpFile, Input, Position};
use std::collections::BTreeSet;

pub struct ParsedFile {
    pub path: String,
    /// Its path inside the folder or archive.
    pub inner: String,
    pub text: String,
    pub documents: Vec<Value>,
}

impl ParsedFile {
    fn new(DumpFile { path, inner, bytes }: DumpFile) -> Result<Self> {
        let text = files::decode(&bytes, &path)?;
        drop(bytes);
        Ok(Self {
            documents: yaml::read_stream(&text, &path)?,
            path,
            inner,
            text,
        })
    }

    /// Every object, with the lists opened. The items of a `<Kind>List` are given the kind that they may lack.
    pub fn objects(&self) -> Vec<Value> {
        let mut objects = Vec::new();
        self.documents
            .iter()
            .for_each(|document| open_lists(document.clone(), &mut objects));
        objects
    }
}

fn open_lists(value: Value, objects: &mut Vec<Value>) {
    let Some(kind) = value["kind"]
        .text()
        .strip_suffix("List")
        .filter(|_| value.get("items").is_some())
    else {
        value
            .items()
            .iter()
            .for_each(|item| open_lists(item.clone(), objects));
        return objects.extend(value.is_map().then_some(value));
    };
    for item in value["items"].items() {
        let typed = || {
            item.with("kind", kind.into())
                .with("apiVersion", value["apiVersion"].clone())
        };
        open_lists(
            if item["kind"].is_null() && !kind.is_empty() {
                typed()
            } else {
                item.clone()
            },
            objects,
        );
    }
}

/// What `digest` makes of each file that is `wanted`, with the file's inner path.
pub fn read_files<T: Send>(
    input: Input<'_>,
    wanted: &(dyn Fn(Position<'_>) -> bool + Sync),
    digest: &(dyn Fn(&ParsedFile) -> Result<T> + Sync),
) -> Result<Vec<(String, T)>> {
    let found = dump::read(input, &|inner| wanted(dump::position(inner)), &|file| {
        Ok((
            file.inner.clone(),
            ParsedFile::new(file).and_then(|parsed| digest(&parsed)),
        ))
    })?;
    // Around a must-gather's or Insights' own folders lie files of every sort, which are not the cluster's objects.
    let roots: BTreeSet<String> = found
        .iter()
        .filter_map(|(inner, _)| dump::root(inner))
        .map(Into::into)
        .collect();
    let is_stray = |inner: &str| {
        let mut folders = inner
            .match_indices('/')
            .map(|(end, _)| &inner[..=end])
            .chain([""]);
        let beside = |folder: &str| roots.contains(folder) && inner.contains('/');
        let other_image = || inner.split('/').any(|part| part.contains("-sha256-"));
        dump::position(inner) == Position::Loose && (folders.any(beside) || other_image())
    };
    found
        .into_iter()
        .filter(|(inner, _)| !is_stray(inner))
        .map(|(inner, digested)| Ok((inner, digested?)))
        .collect()
}
