//! From an image's manifest or index to its layers, wherever it is stored.

use super::layer::{self, Layer};
use super::reference::{Digest, Reference};
use super::{Access, Contents, Origin};
use crate::common::{Error, Result, limits};
use serde::Deserialize;
use std::collections::BTreeMap;

const MOST_NESTED_INDEXES: usize = 8;

pub trait Store {
    /// Checked against the reference, if that is a digest.
    fn manifest(&self, reference: &Reference) -> Result<Vec<u8>>;
    fn layer(&self, descriptor: &Descriptor) -> Result<Layer>;
}

/// An OCI or Docker schema 2 manifest, or an index of them.
#[derive(Deserialize)]
pub struct Manifest {
    pub manifests: Option<Vec<Descriptor>>,
    layers: Option<Vec<Descriptor>>,
}

#[derive(Deserialize)]
pub struct Descriptor {
    pub digest: Digest,
    pub size: u64,
    platform: Option<Platform>,
    annotations: Option<BTreeMap<String, String>>,
}

#[derive(Deserialize)]
struct Platform {
    os: String,
    architecture: String,
    variant: Option<String>,
}

impl Descriptor {
    pub fn tag(&self) -> Option<&str> {
        self.annotations
            .as_ref()?
            .get("org.opencontainers.image.ref.name")
            .map(String::as_str)
    }

    /// Docker keeps the repository in an annotation of its own.
    pub fn is_named(&self, typed: &str) -> bool {
        let full = self
            .annotations
            .as_ref()
            .and_then(|all| all.get("io.containerd.image.name"));
        let mut names = self.tag().into_iter().chain(full.map(String::as_str));
        self.digest.to_string() == typed || names.any(|name| ends_in(name, typed))
    }

    pub fn platform(&self) -> Option<String> {
        let Platform {
            os,
            architecture,
            variant,
        } = self.platform.as_ref()?;
        Some(format!(
            "{os}/{architecture}{}",
            variant
                .as_ref()
                .map(|name| format!("/{name}"))
                .unwrap_or_default()
        ))
    }
}

/// Whether `typed` is an image's name, or its last parts.
pub fn ends_in(name: &str, typed: &str) -> bool {
    name.strip_suffix(typed)
        .is_some_and(|start| start.is_empty() || start.ends_with([':', '/']))
}

pub fn several_images<'a>(entries: impl IntoIterator<Item = &'a Descriptor>, place: &str) -> Error {
    let names = entries.into_iter().map(|entry| {
        entry
            .tag()
            .map_or_else(|| entry.digest.to_string(), Into::into)
    });
    Error::several(
        format!("{place} holds several images; name one as oci:PATH:TAG"),
        names,
    )
}

pub fn parse<T: serde::de::DeserializeOwned>(bytes: &[u8], place: &str) -> Result<T> {
    serde_json::from_slice(bytes)
        .map_err(|cause| Error::at(place, format!("unreadable image manifest: {cause}")))
}

pub fn read(
    store: &dyn Store,
    reference: &Reference,
    access: &Access,
    place: &str,
) -> Result<Contents> {
    let mut bytes = store.manifest(reference)?;
    let origin = Origin {
        digest: Some(Digest::of(&bytes).to_string()),
        ..Origin::default()
    };
    for _ in 0..MOST_NESTED_INDEXES {
        match parse(&bytes, place)? {
            Manifest {
                manifests: Some(entries),
                ..
            } => {
                bytes = store.manifest(&Reference::Digest(
                    choose(&entries, access, place)?.digest.clone(),
                ))?;
            }
            Manifest {
                layers: Some(layers),
                ..
            } => {
                let read = |layer: &Descriptor| {
                    limits::PAYLOAD_ARCHIVE.check(layer.size, place)?;
                    store.layer(layer)
                };
                return layer::flatten(layers.iter().rev().map(read), origin, place);
            }
            _ => {
                return Err(Error::at(
                    place,
                    "this image manifest is neither OCI nor Docker schema 2",
                ));
            }
        }
    }
    Err(Error::at(
        place,
        format!("past the limit of {MOST_NESTED_INDEXES} nested indexes"),
    ))
}

/// The entry of an index that `--filter-by-os` asks for.
pub fn choose<'a>(
    entries: &'a [Descriptor],
    access: &Access,
    place: &str,
) -> Result<&'a Descriptor> {
    let platforms: Vec<String> = entries.iter().filter_map(Descriptor::platform).collect();
    match entries {
        [] => Err(Error::at(place, "its index lists no image")),
        [only] if access.filter_by_os.is_none() || platforms.is_empty() => Ok(only),
        _ if platforms.is_empty() => Err(several_images(entries, place)),
        _ => {
            let filter = access.platform_filter()?;
            let fits = |entry: &&Descriptor| {
                entry
                    .platform()
                    .is_some_and(|platform| filter.is_match(&platform))
            };
            let refusal =
                format!("{place} has no image for this platform; choose one with --filter-by-os");
            entries
                .iter()
                .find(fits)
                .ok_or_else(|| Error::several(refusal, platforms))
        }
    }
}
