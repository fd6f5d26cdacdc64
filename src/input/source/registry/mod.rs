//! Pulls the layers that hold manifests, through the cache.

mod agent;
mod authority;
mod cache;
mod client;
mod credentials;
mod mirrors;

use super::image::{self, Descriptor, Store};
use super::layer::Layer;
use super::reference::{Digest, ImageName, Reference};
use super::{Access, Contents, OnProgress, Progress};
use crate::common::{Error, Failure, Result, files, limits};
use cache::Cache;
use client::Client;
use std::io::{self, Read, Write};

pub fn pull(image: &ImageName, access: &Access, on_progress: OnProgress<'_>) -> Result<Contents> {
    let mut failures: Vec<Error> = Vec::new();
    for source in mirrors::sources(image, access)? {
        let client = Client::new(&source, access)?;
        let place = source.to_string();
        let remote = Remote {
            client,
            cache: Cache::new(access),
            source: &source,
            access,
            on_progress,
        };
        match image::read(&remote, &image.reference, access, &place) {
            Ok(mut contents) => {
                contents.origin.pull_spec = contents
                    .origin
                    .digest
                    .as_ref()
                    .map(|id| format!("{}@{id}", image.name()));
                return Ok(contents);
            }
            Err(error) => failures.push(error),
        }
    }
    // If one source gave no reply, trying again may help whatever the others said.
    failures.sort_by_key(|error| error.failure != Failure::Unreachable);
    let mut failures = failures.into_iter();
    let first = failures
        .next()
        .unwrap_or_else(|| Error::at(image, "--idms-file allows no source for it"));
    Err(failures.fold(first, |error, other| {
        error.help(format!("also tried {}", other.message))
    }))
}

struct Remote<'a> {
    client: Client<'a>,
    cache: Cache,
    source: &'a ImageName,
    access: &'a Access,
    on_progress: OnProgress<'a>,
}

impl Remote<'_> {
    fn require_network(&self) -> Result<()> {
        let refusal = || {
            Error::at(self.source, "not in the cache").help("run once without --offline to pull it")
        };
        if self.access.offline {
            Err(refusal())
        } else {
            Ok(())
        }
    }
}

impl Store for Remote<'_> {
    fn manifest(&self, reference: &Reference) -> Result<Vec<u8>> {
        let known = match reference {
            Reference::Digest(digest) => Some(digest.clone()),
            // A tag moves, so what it last named counts only offline.
            Reference::Tag(_) => self.cache.tag(self.source).filter(|_| self.access.offline),
        };
        if let Some(bytes) = known.and_then(|digest| self.cache.manifest(&digest)) {
            return Ok(bytes);
        }
        self.require_network()?;
        let bytes = self.client.get(&format!("manifests/{reference}"), |body| {
            let bytes = files::read_all(body.reader, 0, limits::SMALL_FILE, self.source)?;
            let expected = if let Reference::Digest(digest) = reference {
                Some(digest)
            } else {
                body.digest.as_ref()
            };
            expected
                .map_or(Ok(()), |digest| {
                    digest.check(Digest::of(&bytes).hex(), self.source)
                })
                .map(|()| bytes)
        })?;
        self.cache.keep_manifest(
            &bytes,
            matches!(reference, Reference::Tag(_)).then_some(self.source),
        );
        Ok(bytes)
    }

    fn layer(&self, descriptor: &Descriptor) -> Result<Layer> {
        let (digest, image) = (&descriptor.digest, self.source.to_string());
        // A damaged copy is pulled again.
        if let Some(layer) = self
            .cache
            .blob(digest)
            .and_then(|file| Layer::read(file, digest, &image).ok())
        {
            return Ok(layer);
        }
        self.require_network()?;
        self.client.get(&format!("blobs/{digest}"), |body| {
            let progress = Progress {
                image: &image,
                done: 0,
                total: descriptor.size,
            };
            let reader = body.reader.take(descriptor.size);
            let mut download = Download {
                reader,
                copy: self.cache.start_blob(),
                progress,
                report: self.on_progress,
            };
            let layer = Layer::read(&mut download, digest, &image)?;
            self.cache.keep_blob(download.copy, digest);
            Ok(layer)
        })
    }
}

/// Copies a layer into the cache as it is read.
struct Download<'a, R> {
    reader: R,
    copy: Option<tempfile::NamedTempFile>,
    progress: Progress<'a>,
    report: OnProgress<'a>,
}

impl<R: Read> Read for Download<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.copy
            .take_if(|copy| copy.write_all(&buffer[..length]).is_err());
        if length > 0 {
            self.progress.done += length as u64;
            (self.report)(self.progress);
        }
        Ok(length)
    }
}
