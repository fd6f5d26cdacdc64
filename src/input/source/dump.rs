//! The files of a cluster dump: one file, a folder, a must-gather or an Insights archive.

use super::{archive, is_manifest_name, split_path, tree};
use crate::common::{Error, Result, files, limits};
use rayon::prelude::*;
use std::io::Read;
use std::path::Path;

/// Parsed together, so that an archive is read in parallel and yet not held in memory.
const BATCH_BYTES: usize = 8 << 20;

const INSIGHTS_KINDS: [(&str, &str); 5] = [
    ("config/version.json", "ClusterVersion"),
    ("config/featuregate.json", "FeatureGate"),
    ("config/infrastructure.json", "Infrastructure"),
    ("config/pod/openshift-cluster-version/", "Pod"),
    ("config/clusteroperator/", "ClusterOperator"),
];

/// Where a dump comes from.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    Path(&'a Path),
    StandardInput(&'a [u8]),
}

impl std::fmt::Display for Input<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(f),
            Self::StandardInput(_) => f.write_str("standard input"),
        }
    }
}

pub struct DumpFile {
    /// Where a person finds it.
    pub path: String,
    /// Its path inside the folder and archives; empty if it was named itself.
    pub inner: String,
    pub bytes: Vec<u8>,
}

/// What the layout of a dump says about one of its files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position<'a> {
    /// In a must-gather, from `cluster-scoped-resources/` or `namespaces/` on.
    Gathered(&'a str),
    /// One of an Insights archive's files on the cluster itself, from `config/` on. Most lack their kind.
    Insights {
        path: &'a str,
        kind: &'static str,
    },
    Loose,
}

pub fn position(inner: &str) -> Position<'_> {
    let from = |folder: &str| {
        inner
            .match_indices(folder)
            .map(|(at, _)| at)
            .find(|&at| at == 0 || inner[..at].ends_with('/'))
    };
    let in_insights = |&(start, kind): &(&str, _)| {
        let path = &inner[from(start)?..];
        (path.ends_with(".json") && !path[start.len()..].contains('/'))
            .then_some(Position::Insights { path, kind })
    };
    // A person's own folder may be called `namespaces` too.
    let is_gathered = |at: &usize| match *inner[*at..].split('/').collect::<Vec<_>>() {
        [_, namespace, file] => file.strip_suffix(".yaml") == Some(namespace),
        ref parts => parts.len() > 3,
    };
    let gathered =
        from("cluster-scoped-resources/").or_else(|| from("namespaces/").filter(is_gathered));
    let gathered = gathered.map(|at| Position::Gathered(&inner[at..]));
    INSIGHTS_KINDS
        .iter()
        .find_map(in_insights)
        .or(gathered)
        .unwrap_or(Position::Loose)
}

/// The folder of the must-gather or Insights archive that a file is in: empty, or ending in a slash.
pub fn root(inner: &str) -> Option<&str> {
    match position(inner) {
        Position::Gathered(path) | Position::Insights { path, .. } => inner.strip_suffix(path),
        Position::Loose => None,
    }
}

/// Hands each YAML or JSON file that is `wanted` to `digest`, and gives the results in a fixed order.
pub fn read<T: Send>(
    input: Input<'_>,
    wanted: &(dyn Fn(&str) -> bool + Sync),
    digest: &(dyn Fn(DumpFile) -> Result<T> + Sync),
) -> Result<Vec<T>> {
    let reader = Reader { wanted, digest };
    match input {
        Input::StandardInput(bytes) => reader.stream(bytes, 0, &input.to_string(), ""),
        Input::Path(path) if !path.is_dir() => reader.file(path, ""),
        Input::Path(root) => {
            let mut paths = Vec::new();
            for entry in walkdir::WalkDir::new(root)
                .follow_links(true)
                .sort_by_file_name()
            {
                let path = match &entry {
                    Ok(entry) if !entry.file_type().is_file() => continue,
                    Ok(entry) => entry.path(),
                    Err(error) => error.path().unwrap_or(root),
                };
                let inner = tree::relative(root, path);
                if reader.wants(&inner) || is_archived_dump(&inner) {
                    paths.push((path.to_owned(), inner));
                }
            }
            let results: Vec<_> = paths
                .par_iter()
                .map(|(path, inner)| reader.file(path, inner))
                .collect();
            Ok(results
                .into_iter()
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect())
        }
    }
}

fn is_skipped(inner: &str) -> bool {
    inner
        .split('/')
        .any(|part| part.starts_with('.') || ["insights-data", "__MACOSX"].contains(&part))
}

/// Only at the top of a folder or one level down: deeper ones are what a must-gather collected.
fn is_archived_dump(inner: &str) -> bool {
    let is_archive = [".tar", ".tar.gz", ".tgz", ".tar.zst"]
        .iter()
        .any(|extension| inner.ends_with(extension));
    is_archive && !split_path(inner).0.contains('/') && !is_skipped(inner)
}

struct Reader<'a, T> {
    wanted: &'a (dyn Fn(&str) -> bool + Sync),
    digest: &'a (dyn Fn(DumpFile) -> Result<T> + Sync),
}

impl<T: Send> Reader<'_, T> {
    fn wants(&self, inner: &str) -> bool {
        is_manifest_name(&inner.to_lowercase()) && !is_skipped(inner) && (self.wanted)(inner)
    }

    fn file(&self, path: &Path, inner: &str) -> Result<Vec<T>> {
        let file = files::open(path)?;
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        self.stream(file, size, &path.display().to_string(), inner)
    }

    fn stream(&self, reader: impl Read, size: u64, path: &str, inner: &str) -> Result<Vec<T>> {
        let opened = archive::unpacked(reader).and_then(archive::peek);
        let (start, reader) = opened.map_err(|cause| archive::damaged(path, cause))?;
        if !archive::is_tar(&start) {
            let bytes = files::read_all(reader, size, limits::DUMP_FILE, path)?;
            return Ok(vec![(self.digest)(DumpFile {
                path: path.into(),
                inner: inner.into(),
                bytes,
            })?]);
        }
        let (mut results, mut batch, mut batch_bytes) = (Vec::new(), Vec::new(), 0);
        let mut flush = |batch: &mut Vec<DumpFile>| {
            let digested: Vec<_> = batch
                .par_drain(..)
                .map(|file| (file.inner.clone(), (self.digest)(file)))
                .collect();
            digested
                .into_iter()
                .try_for_each(|(inner, result)| result.map(|result| results.push((inner, result))))
        };
        archive::walk_whole(reader, limits::DUMP_ARCHIVE, path, |member, content| {
            let inner = archive::normalised(&format!("{inner}/{}", member.path));
            if member.link.is_some() || !self.wants(&inner) {
                return Ok(());
            }
            let file = format!("{path}/{}", member.path);
            let bytes = files::read_all(content, member.size, limits::DUMP_FILE, &file)?;
            if (bytes.len() as u64) < member.size {
                return Err::<(), Error>(archive::damaged(path, "a file is cut short"));
            }
            batch_bytes += bytes.len();
            batch.push(DumpFile {
                path: file,
                inner,
                bytes,
            });
            if batch_bytes > BATCH_BYTES {
                batch_bytes = 0;
                flush(&mut batch)?;
            }
            Ok(())
        })?;
        flush(&mut batch)?;
        results.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
