//! Streams a tar archive. Nothing in it reaches the disk.

use crate::common::limits::{self, Limit};
use crate::common::{Error, Result};
use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Cursor, Read};

const BLOCK: u64 = 512;
/// What may lie between two entries' contents. The tar library holds long names and attributes in memory.
const MOST_HEADER_BYTES: u64 = 1 << 20;
const GZIP: &[u8] = &[0x1f, 0x8b];
const ZSTD: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];

/// A file or link in an archive.
#[derive(Clone)]
pub struct Member {
    pub path: String,
    /// The path that a link leads to.
    pub link: Option<String>,
    pub size: u64,
    /// Where its content starts in the unpacked stream.
    pub offset: u64,
}

/// The first bytes of `reader`, and all of it again.
pub fn peek<'a>(mut reader: impl Read + 'a) -> io::Result<(Vec<u8>, impl BufRead + 'a)> {
    let mut start = Vec::new();
    reader.by_ref().take(BLOCK).read_to_end(&mut start)?;
    Ok((
        start.clone(),
        BufReader::with_capacity(1 << 16, Cursor::new(start).chain(reader)),
    ))
}

pub fn is_tar(start: &[u8]) -> bool {
    start.get(257..262) == Some(b"ustar")
}

/// Undoes gzip or zstd, told by the first bytes.
pub fn unpacked<'a>(reader: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let (start, reader) = peek(reader)?;
    Ok(if start.starts_with(GZIP) {
        Box::new(BufReader::with_capacity(
            1 << 16,
            flate2::bufread::MultiGzDecoder::new(reader),
        ))
    } else if start.starts_with(ZSTD) {
        Box::new(zstd::Decoder::with_buffer(reader)?)
    } else {
        Box::new(reader)
    })
}

pub fn damaged(place: &str, cause: impl std::fmt::Display) -> Error {
    // The tar library quotes the header that it could not read, and that may be any file's content.
    let cause = cause.to_string();
    Error::at(
        place,
        format!(
            "the archive is truncated or damaged ({})",
            cause.split(':').next().unwrap_or_default()
        ),
    )
}

/// Visits each file and link of an unpacked stream. Returns whether it had tar's end marker.
pub fn walk(
    reader: impl Read,
    limit: Limit,
    place: &str,
    mut visit: impl FnMut(Member, &mut dyn Read) -> Result<()>,
) -> Result<bool> {
    let (position, allowed) = (Cell::new(0), Cell::new(MOST_HEADER_BYTES));
    let mut archive = tar::Archive::new(Metered {
        reader,
        position: &position,
        allowed: &allowed,
    });
    let mut end = 0;
    for (number, entry) in archive
        .entries()
        .map_err(|cause| damaged(place, cause))?
        .enumerate()
    {
        let mut entry = entry.map_err(|cause| damaged(place, cause))?;
        let (offset, size) = (entry.raw_file_position(), entry.size());
        limit.check(offset.saturating_add(size), place)?;
        limits::ARCHIVE_ENTRIES.check(number as u64 + 1, place)?;
        let (path, target) = (
            entry.path_bytes(),
            entry.link_name_bytes().unwrap_or_default(),
        );
        limits::PATH_BYTES.check(path.len().max(target.len()) as u64, place)?;
        let kind = entry.header().entry_type();
        end = offset
            + if kind.is_gnu_sparse() {
                0
            } else {
                size.next_multiple_of(BLOCK)
            };
        allowed.set(offset + size + MOST_HEADER_BYTES);

        let (path, target) = (
            normalised(&String::from_utf8_lossy(&path)),
            String::from_utf8_lossy(&target),
        );
        let link = match kind {
            tar::EntryType::Symlink if !target.starts_with('/') => {
                Some(normalised(&format!("{path}/../{target}")))
            }
            tar::EntryType::Symlink | tar::EntryType::Link => Some(normalised(&target)),
            _ => None,
        };
        if kind.is_file() || link.is_some() {
            visit(
                Member {
                    path,
                    link,
                    size,
                    offset,
                },
                &mut entry,
            )?;
        }
    }
    // Reading to the end makes the decompressor check its checksum.
    allowed.set(limit.most);
    match io::copy(&mut archive.into_inner(), &mut io::sink()) {
        // BSD tar pads what it writes to a pipe, and that follows the checksum.
        Err(cause) if cause.to_string() != "invalid gzip header" => Err(damaged(place, cause)),
        _ => Ok(position.get() >= end + BLOCK),
    }
}

/// As [`walk`], for an archive that no digest vouches for: one cut between two entries would otherwise look whole.
pub fn walk_whole(
    reader: impl Read,
    limit: Limit,
    place: &str,
    visit: impl FnMut(Member, &mut dyn Read) -> Result<()>,
) -> Result<()> {
    if walk(reader, limit, place, visit)? {
        Ok(())
    } else {
        Err(damaged(place, "it has no end marker"))
    }
}

/// Follows links to the path of a file. `link_of` gives none for a path that is not a link.
pub fn follow<'a>(path: &'a str, link_of: impl Fn(&str) -> Option<&'a str>) -> &'a str {
    const MOST_LINKS: usize = 16;
    std::iter::successors(Some(path), |path| link_of(path))
        .take(MOST_LINKS)
        .last()
        .unwrap_or(path)
}

pub fn normalised(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

struct Metered<'a, R> {
    reader: R,
    position: &'a Cell<u64>,
    allowed: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position.get() > self.allowed.get() {
            return Err(io::Error::other(
                "its headers or padding are past the limit",
            ));
        }
        let length = self.reader.read(buffer)?;
        self.position.set(self.position.get() + length as u64);
        Ok(length)
    }
}
