//! Replaces an earlier extract in a folder, and never a file of the user's.

use super::ExtractedFile;
use crate::common::{Error, Result, files, limits};
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// Files are written to a folder with this prefix first. A run that is killed leaves it behind.
const STAGING_PREFIX: &str = ".cvosim-extract-";

/// Makes `files` the whole content of a folder that is missing, empty, or holds an earlier extract.
pub fn replace(folder: &Path, files: &[ExtractedFile]) -> Result<()> {
    let folder = without_missing_detours(folder);
    let names: BTreeSet<&str> = files.iter().map(|file| file.file.as_str()).collect();
    let entries = entries(&folder).map_err(|cause| Error::at(folder.display(), cause))?;
    if let Some(other) = entries.iter().find(|path| !is_replaceable(path, &names)) {
        let cause = format!("it holds other files, such as {}", other.display());
        let help = "give --to a folder that is new or empty";
        return Err(Error::at(folder.display(), cause).help(help));
    }
    write(&folder, &entries, files).map_err(|cause| Error::at(folder.display(), cause))
}

/// Turns `mine/new/..` into `mine` if `new` is missing. The path would otherwise look empty when
/// it is checked, and lead to `mine` once it is created.
fn without_missing_detours(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for component in path.components() {
        let is_missing = direct.file_name().is_some() && !direct.exists();
        if component == Component::ParentDir && is_missing {
            direct.pop();
        } else {
            direct.push(component);
        }
    }
    if direct.as_os_str().is_empty() {
        direct.push(Component::CurDir);
    }
    direct
}

fn entries(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    match fs::read_dir(folder) {
        Ok(listing) => listing.map(|entry| Ok(entry?.path())).collect(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(BTreeSet::new()),
        Err(error) => Err(error),
    }
}

/// Gives the first line of a file. It shows later that nobody has edited, renamed or copied it.
fn stamp(name: &str, text: &[u8]) -> String {
    let checksum = files::sha256([name.as_bytes(), text].concat());
    format!(
        "# Written by cvosim extract; checksum {}\n",
        &checksum[..16]
    )
}

/// `new_names` are those of the files that are about to be written.
fn is_replaceable(path: &Path, new_names: &BTreeSet<&str>) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Ok(metadata) = fs::symlink_metadata(path) else {
        return false;
    };
    if !metadata.is_file() {
        return metadata.is_dir() && name.starts_with(STAGING_PREFIX);
    }
    let bytes = files::read(path, limits::DUMP_FILE).unwrap_or_default();
    let Some((first_line, text)) = bytes.split_at_checked(stamp("", b"").len()) else {
        return false;
    };
    // A stamp of version 0.1 does not cover the name, so it may be on the user's copy. Such a file
    // is overwritten by its successor, and never deleted.
    first_line == stamp(&name, text).as_bytes()
        || (first_line == stamp("", text).as_bytes() && new_names.contains(&*name))
}

/// Everything is written aside first, so that a full disk leaves the earlier files as they were.
fn write(folder: &Path, earlier: &BTreeSet<PathBuf>, files: &[ExtractedFile]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    let staging = builder.prefix(STAGING_PREFIX).tempdir_in(folder)?;
    for file in files {
        let stamped = stamp(&file.file, file.text.as_bytes()) + &file.text;
        fs::write(staging.path().join(&file.file), stamped)?;
    }
    for path in earlier {
        if path.is_dir() {
            fs::remove_dir_all(path)?;
        } else {
            fs::remove_file(path)?;
        }
    }
    for file in files {
        fs::rename(staging.path().join(&file.file), folder.join(&file.file))?;
    }
    Ok(())
}
