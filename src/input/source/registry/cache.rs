//! Keeps manifests and layers by digest. Everything read from here is checked again, and a cache
//! that cannot be written only costs time.

use super::{Access, Digest, ImageName, credentials};
use crate::common::{files, limits};
use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Duration;
use tempfile::NamedTempFile;

const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Cache {
    /// With no home folder and no `--cache-dir`, nothing is kept.
    root: Option<PathBuf>,
}

impl Cache {
    pub fn new(access: &Access) -> Self {
        let folder = match &access.cache_dir {
            Some(folder) => Some(folder.clone()),
            None => credentials::folder("XDG_CACHE_HOME", ".cache").map(|all| all.join("cvosim")),
        };
        Self {
            root: folder.map(|folder| folder.join("v1")),
        }
    }

    fn path(&self, folder: &str, name: &str) -> Option<PathBuf> {
        Some(self.root.as_ref()?.join(folder).join(name))
    }

    fn made_folder(&self, name: &str) -> Option<PathBuf> {
        let folder = self.root.as_ref()?.join(name);
        fs::create_dir_all(&folder).ok()?;
        Some(folder)
    }

    pub fn blob(&self, digest: &Digest) -> Option<File> {
        File::open(self.path("blobs", digest.hex())?).ok()
    }

    pub fn manifest(&self, digest: &Digest) -> Option<Vec<u8>> {
        let bytes = files::read(&self.path("blobs", digest.hex())?, limits::SMALL_FILE).ok()?;
        (Digest::of(&bytes) == *digest).then_some(bytes)
    }

    /// Gives the digest that a tag had at its last pull.
    pub fn tag(&self, image: &ImageName) -> Option<Digest> {
        let path = self.path("tags", &files::sha256(image.to_string()))?;
        fs::read_to_string(path).ok()?.try_into().ok()
    }

    pub fn keep_tag(&self, image: &ImageName, digest: &str) {
        self.write("tags", &files::sha256(image.to_string()), digest.as_bytes());
    }

    pub fn keep_manifest(&self, bytes: &[u8]) {
        self.write("blobs", Digest::of(bytes).hex(), bytes);
    }

    fn write(&self, folder: &str, name: &str, bytes: &[u8]) {
        if let Some(folder) = self.made_folder(folder) {
            files::write_atomically(&folder.join(name), bytes).ok();
        }
    }

    /// Makes a file for a download, which gets its name only once it is whole. What a killed
    /// process left is cleared here.
    pub fn start_blob(&self) -> Option<NamedTempFile> {
        let folder = self.made_folder("partial")?;
        for entry in fs::read_dir(&folder).ok()?.flatten() {
            if age(&entry).is_some_and(|age| age > ABANDONED_AFTER) {
                fs::remove_file(entry.path()).ok();
            }
        }
        NamedTempFile::new_in(folder).ok()
    }

    pub fn keep_blob(&self, download: NamedTempFile, digest: &Digest) {
        if let Some(folder) = self.made_folder("blobs") {
            download.persist(folder.join(digest.hex())).ok();
        }
    }
}

fn age(file: &fs::DirEntry) -> Option<Duration> {
    file.metadata().ok()?.modified().ok()?.elapsed().ok()
}
