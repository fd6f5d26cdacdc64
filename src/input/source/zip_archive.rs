//! Reads a zip archive, under the same limits as a tar archive. Nothing in it reaches the disk.

use super::archive::{self, Member};
use crate::common::limits::{self, Limit};
use crate::common::{Error, Result};
use std::io::{BufReader, Read, Seek};

/// Tells a zip archive by its first bytes: a file's header, or the end of an empty archive.
pub fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

/// Visits each file of the archive. One that the visitor does not read is never inflated.
pub fn walk(
    source: impl Read + Seek,
    limit: Limit,
    place: &str,
    visit: &mut dyn FnMut(Member, &mut dyn Read) -> Result<()>,
) -> Result<()> {
    let mut zip = zip::ZipArchive::new(BufReader::new(source))
        .map_err(|cause| archive::damaged(place, cause))?;
    limits::ARCHIVE_ENTRIES.check(zip.len() as u64, place)?;
    let unpacked_bytes = zip.decompressed_size().unwrap_or_default();
    limit.check(u64::try_from(unpacked_bytes).unwrap_or(u64::MAX), place)?;

    let mut visited_bytes: u64 = 0;
    for index in 0..zip.len() {
        let entry = zip
            .by_index(index)
            .map_err(|cause| Error::at(place, cause).help("unpack it, and give the folder"))?;
        if !entry.is_file() {
            continue;
        }
        let name = String::from_utf8_lossy(entry.name_raw());
        limits::PATH_BYTES.check(name.len() as u64, place)?;
        let member = Member {
            // Windows tools write their own separator.
            path: archive::normalised(&name.replace('\\', "/")),
            link: None,
            size: entry.size(),
            offset: visited_bytes,
        };
        visited_bytes = visited_bytes.saturating_add(member.size);
        limit.check(visited_bytes, place)?;
        // One byte more shows an entry that is larger than it says, and reaches its checksum.
        let mut content = entry.take(member.size.saturating_add(1));
        visit(member, &mut content)?;
    }
    Ok(())
}
