//! Manifests and layers by digest. Everything read from here is checked again, and a cache that cannot be
//! written only costs time.

use super::{Access, Digest, ImageName};
use crate::common::{files, limits};
use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Duration;
use tempfile::NamedTempFile;

const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Cache {
    root: Option<PathBuf>,
}

impl Cache {
    pub fn new(access: &Access) -> Self {
        let own = || Some(super::credentials::folder("XDG_CACHE_HOME", ".cache")?.join("cvosim"));
        Self {
            root: access
                .cache_dir
                .clone()
                .or_else(own)
                .map(|root| root.join("v1")),
        }
    }

    fn path(&self, folder: &str, name: &str) -> Option<PathBuf> {
        Some(self.root.as_ref()?.join(folder).join(name))
    }

    fn writable(&self, folder: &str, name: &str) -> Option<PathBuf> {
        self.path(folder, name)
            .filter(|path| fs::create_dir_all(files::folder_of(path)).is_ok())
    }

    pub fn blob(&self, digest: &Digest) -> Option<File> {
        File::open(self.path("blobs", digest.hex())?).ok()
    }

    pub fn manifest(&self, digest: &Digest) -> Option<Vec<u8>> {
        let bytes = files::read(&self.path("blobs", digest.hex())?, limits::SMALL_FILE).ok()?;
        (Digest::of(&bytes) == *digest).then_some(bytes)
    }

    pub fn tag(&self, image: &ImageName) -> Option<Digest> {
        fs::read_to_string(self.path("tags", &files::sha256(image.to_string()))?)
            .ok()?
            .try_into()
            .ok()
    }

    pub fn keep_manifest(&self, bytes: &[u8], tagged: Option<&ImageName>) {
        let digest = Digest::of(bytes);
        let write = |folder, name: &str, bytes| {
            files::write_atomically(&self.writable(folder, name)?, bytes).ok()
        };
        write("blobs", digest.hex(), bytes);
        if let Some(image) = tagged {
            write(
                "tags",
                &files::sha256(image.to_string()),
                digest.to_string().as_bytes(),
            );
        }
    }

    /// A download gets its name only once it is whole. What a killed process left is cleared here.
    pub fn start_blob(&self) -> Option<NamedTempFile> {
        let folder = files::folder_of(&self.writable("partial", "any")?).to_owned();
        for entry in fs::read_dir(&folder).ok()?.flatten() {
            let age = entry
                .metadata()
                .and_then(|metadata| metadata.modified())
                .ok()
                .and_then(|at| at.elapsed().ok());
            if age > Some(ABANDONED_AFTER) {
                fs::remove_file(entry.path()).ok();
            }
        }
        NamedTempFile::new_in(folder).ok()
    }

    pub fn keep_blob(&self, copy: Option<NamedTempFile>, digest: &Digest) {
        if let Some((copy, path)) = copy.zip(self.writable("blobs", digest.hex())) {
            copy.persist(path).ok();
        }
    }
}
