//! A folder or an archive, as one listing of files.

use super::archive::{self, Member};
use super::{RELEASE_FOLDER, is_manifest_name, split_path};
use crate::common::{Error, Result, files, limits};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

pub struct Tree {
    root: PathBuf,
    is_archive: bool,
    members: BTreeMap<String, Member>,
}

impl Tree {
    pub fn folder(root: &Path, depth: usize) -> Result<Self> {
        std::fs::read_dir(root).map_err(|cause| Error::at(root.display(), cause))?;
        let mut members = BTreeMap::new();
        for entry in walkdir::WalkDir::new(root)
            .max_depth(depth)
            .follow_links(true)
        {
            // What cannot be listed is kept, so that the error comes if, and only if, it is needed.
            let (path, size) = match &entry {
                Ok(entry) if !entry.file_type().is_file() => continue,
                Ok(entry) => (
                    entry.path(),
                    entry.metadata().map_or(0, |metadata| metadata.len()),
                ),
                Err(error) => (error.path().unwrap_or(root), 0),
            };
            let path = relative(root, path);
            members.insert(
                path.clone(),
                Member {
                    path,
                    link: None,
                    size,
                    offset: 0,
                },
            );
            limits::PAYLOAD_FILES.check(members.len() as u64, root.display())?;
        }
        Ok(Self {
            root: root.into(),
            is_archive: false,
            members,
        })
    }

    pub fn archive(root: &Path) -> Result<Self> {
        let place = root.display().to_string();
        let opened = archive::unpacked(files::open(root)?).and_then(archive::peek);
        let (start, reader) = opened.map_err(|cause| archive::damaged(&place, cause))?;
        if !archive::is_tar(&start) {
            return Err(Error::at(
                place,
                "this is neither a folder nor a tar archive (plain, gzip, zstd or xz)",
            ));
        }
        let mut members = BTreeMap::new();
        archive::walk_whole(reader, limits::PAYLOAD_ARCHIVE, &place, |member, _| {
            let (folder, name) = split_path(&member.path);
            // Checked now as well, so that the refusal need not wait for the rest to be inflated.
            if folder.ends_with(RELEASE_FOLDER) && is_manifest_name(name) {
                limits::MANIFEST_FILE.check(member.size, format!("{place}/{}", member.path))?;
            }
            members.insert(member.path.clone(), member);
            limits::PAYLOAD_FILES.check(members.len() as u64, &place)
        })?;
        Ok(Self {
            root: root.into(),
            is_archive: true,
            members,
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.members.keys().map(String::as_str)
    }

    pub fn has(&self, path: &str) -> bool {
        self.members.contains_key(path)
    }

    pub fn display(&self, path: &str) -> String {
        format!(
            "{}/{path}",
            self.root.display().to_string().trim_end_matches('/')
        )
    }

    fn member(&self, path: &str) -> Result<&Member> {
        let target = archive::follow(path, |path| self.members.get(path)?.link.as_deref());
        let file = self
            .members
            .get(target)
            .filter(|member| member.link.is_none());
        file.ok_or_else(|| {
            Error::at(
                self.display(path),
                "missing, or a link to something that is",
            )
        })
    }

    pub fn open(&self, path: &str) -> Result<Box<dyn Read>> {
        let member = self.member(path)?;
        if !self.is_archive {
            return Ok(Box::new(files::open(&self.root.join(path))?));
        }
        let mut file = files::open(&self.root)?;
        let seek = || -> io::Result<Box<dyn Read>> {
            if archive::is_tar(&archive::peek(&mut file)?.0) {
                file.seek(SeekFrom::Start(member.offset))?;
                return Ok(Box::new(file.take(member.size)));
            }
            file.rewind()?;
            let mut stream = archive::unpacked(file)?;
            skip(&mut stream, member.offset)?;
            Ok(Box::new(stream.take(member.size)))
        };
        seek().map_err(|cause| Error::at(self.display(path), cause))
    }

    pub fn read_small(&self, path: &str) -> Result<Vec<u8>> {
        files::read_all(
            self.open(path)?,
            self.member(path)?.size,
            limits::SMALL_FILE,
            self.display(path),
        )
    }

    /// Reads manifests: in parallel from a folder, in one pass from an archive.
    pub fn read_files(&self, paths: Vec<&str>) -> Result<Vec<(String, Vec<u8>)>> {
        let mut wanted = paths
            .into_iter()
            .map(|path| Ok((path, self.member(path)?)))
            .collect::<Result<Vec<_>>>()?;
        for (path, member) in &wanted {
            limits::MANIFEST_FILE.check(member.size, self.display(path))?;
        }
        limits::PAYLOAD_BYTES.check(
            wanted.iter().map(|(_, member)| member.size).sum(),
            self.root.display(),
        )?;
        if !self.is_archive {
            let read = |path: &str| {
                Ok((
                    path.into(),
                    files::read(&self.root.join(path), limits::MANIFEST_FILE)?,
                ))
            };
            let results: Vec<_> = wanted.par_iter().map(|(path, _)| read(path)).collect();
            return results.into_iter().collect();
        }
        let failed = |cause| Error::at(self.root.display(), cause);
        let mut stream = archive::unpacked(files::open(&self.root)?).map_err(failed)?;
        let (mut position, mut read) = (0, Vec::<(String, Vec<u8>)>::new());
        wanted.sort_by_key(|(_, member)| member.offset);
        for (path, member) in wanted {
            let bytes = match read.last() {
                Some((_, linked)) if member.offset < position => linked.clone(),
                _ => {
                    skip(&mut stream, member.offset - position).map_err(failed)?;
                    position = member.offset + member.size;
                    files::read_all(
                        stream.by_ref().take(member.size),
                        member.size,
                        limits::MANIFEST_FILE,
                        path,
                    )?
                }
            };
            read.push((path.into(), bytes));
        }
        Ok(read)
    }
}

/// With `/` between its parts on every system.
pub fn relative(root: &Path, path: &Path) -> String {
    let parts = path
        .strip_prefix(root)
        .unwrap_or(path)
        .iter()
        .map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

fn skip(stream: &mut dyn Read, length: u64) -> io::Result<()> {
    io::copy(&mut stream.take(length), &mut io::sink()).map(drop)
}
