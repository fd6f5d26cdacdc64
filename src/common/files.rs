//! Bounded reads and atomic writes.

use super::limits::Limit;
use super::{Error, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use sha2::{Digest, Sha256};
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

/// All of `reader`. `size` is what it is said to hold, which is not trusted to be all.
pub fn read_all(
    reader: impl Read,
    size: u64,
    limit: Limit,
    place: impl Display,
) -> Result<Vec<u8>> {
    limit.check(size, &place)?;
    // The spare byte lets a missing final newline be added without a copy.
    let mut bytes = Vec::with_capacity(size as usize + 1);
    reader
        .take(limit.most + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::at(&place, cause))?;
    limit.check(bytes.len() as u64, &place)?;
    Ok(bytes)
}

pub fn read(path: &Path, limit: Limit) -> Result<Vec<u8>> {
    let file = open(path)?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    read_all(file, size, limit, path.display())
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| Error::at(path.display(), cause))
}

/// The text of a file that a person saved: UTF-8, or what its byte-order mark says.
pub fn decode(bytes: &[u8], place: impl Display) -> Result<String> {
    let mut text = String::with_capacity(bytes.len());
    let mut decoder = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes);
    match decoder.read_to_string(&mut text) {
        Ok(_) => Ok(text),
        Err(_) => Err(Error::at(place, "this is not UTF-8 text").help("save it as UTF-8")),
    }
}

pub fn read_text(path: &Path, limit: Limit) -> Result<String> {
    decode(&read(path, limit)?, path.display())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Leaves either the old file or the whole new one.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        // Made with `create_new`, so that it gets the usual permissions and not a temporary file's.
        let mut file =
            tempfile::Builder::new().make_in(folder_of(path), |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(|cause| Error::at(path.display(), cause))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(bytes))
}
