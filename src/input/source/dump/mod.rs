//! The files of a cluster dump: one file, a folder, a must-gather or an Insights archive.

mod layout;
mod reader;

pub use layout::{Position, position, root};

use super::split_path;
use crate::common::{Error, Result};
use std::path::Path;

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

/// One YAML or JSON file of a dump.
pub struct DumpFile {
    /// Where a person finds it.
    pub path: String,
    /// Its path inside the folder and archives; empty if it was named itself.
    pub inner: String,
    pub bytes: Vec<u8>,
}

/// Which of the archives in a folder are opened. Those that a must-gather collected never are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Archives {
    /// Those at the top of the folder or one level down are opened, which suits one cluster.
    NearTheTop,
    /// All are opened, which suits a fleet.
    AtAnyDepth,
}

/// What was found in a dump.
pub struct Listing<T> {
    /// The result for each file that was wanted, in a fixed order.
    pub files: Vec<T>,
    /// The files and archives in a folder that could not be read. The caller knows if they matter.
    pub unreadable: Vec<Unreadable>,
    /// The archives that were met inside the input, whether or not they gave a file.
    pub archives: Vec<InnerArchive>,
}

/// A file or archive in a folder that is damaged, too large or cannot be opened.
pub struct Unreadable {
    /// Its path inside the folder.
    pub inner: String,
    pub error: Error,
}

/// An archive inside the input. The inner path of each of its files starts with its own.
pub struct InnerArchive {
    /// Where a person finds it.
    pub path: String,
    pub inner: String,
    /// An archive inside another archive is not opened.
    pub was_opened: bool,
}

/// Hands each YAML or JSON file whose inner path is `wanted` to `digest`. It fails only if the
/// input itself cannot be read.
pub fn list<T: Send>(
    input: Input<'_>,
    archives: Archives,
    wanted: &(dyn Fn(&str) -> bool + Sync),
    digest: &(dyn Fn(DumpFile) -> T + Sync),
) -> Result<Listing<T>> {
    let reader = reader::Reader { wanted, digest };
    match input {
        Input::StandardInput(bytes) => reader.standard_input(bytes, &input.to_string()),
        Input::Path(folder) if folder.is_dir() => reader.folder(folder, archives),
        Input::Path(file) => reader.file(file, ""),
    }
}

impl<T> Listing<T> {
    fn of(files: Vec<T>) -> Self {
        Self {
            files,
            unreadable: Vec::new(),
            archives: Vec::new(),
        }
    }
}
