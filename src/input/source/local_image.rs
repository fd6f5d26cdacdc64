//! The ways in which tools store an image on disk.

use super::image::{self, Descriptor, Manifest, Store};
use super::layer::{self, Layer};
use super::reference::{Digest, Reference};
use super::tree::Tree;
use super::{Access, Contents, Origin, archive};
use crate::common::{Error, Result};
use serde::Deserialize;

#[derive(Clone, Copy)]
pub enum Layout {
    Oci,
    /// skopeo's `dir:`
    Dir,
    /// `oc adm release mirror --to-dir`
    Mirrored,
}

impl Layout {
    pub fn read(
        self,
        tree: &Tree,
        root: &str,
        reference: &Reference,
        access: &Access,
    ) -> Result<Contents> {
        image::read(
            &Stored {
                layout: self,
                tree,
                root,
            },
            reference,
            access,
            tree.display(root).trim_end_matches('/'),
        )
    }
}

struct Stored<'a> {
    layout: Layout,
    tree: &'a Tree,
    root: &'a str,
}

impl Stored<'_> {
    fn path(&self, digest: &Digest, is_manifest: bool) -> String {
        let (root, hex) = (self.root, digest.hex());
        match self.layout {
            Layout::Oci => format!("{root}blobs/sha256/{hex}"),
            Layout::Dir if is_manifest => format!("{root}{hex}.manifest.json"),
            Layout::Dir => format!("{root}{hex}"),
            Layout::Mirrored => {
                let folder = if is_manifest { "manifests" } else { "blobs" };
                let on_windows = format!("{root}{folder}/sha256-{hex}");
                if self.tree.has(&on_windows) {
                    on_windows
                } else {
                    format!("{root}{folder}/{digest}")
                }
            }
        }
    }
}

impl Store for Stored<'_> {
    fn manifest(&self, reference: &Reference) -> Result<Vec<u8>> {
        match (reference, self.layout) {
            (Reference::Tag(_), Layout::Dir) => {
                self.tree.read_small(&format!("{}manifest.json", self.root))
            }
            (Reference::Tag(tag), _) => self
                .tree
                .read_small(&format!("{}manifests/{tag}", self.root)),
            (Reference::Digest(digest), _) => {
                let path = self.path(digest, true);
                let bytes = self.tree.read_small(&path)?;
                digest
                    .check(Digest::of(&bytes).hex(), self.tree.display(&path))
                    .map(|()| bytes)
            }
        }
    }

    fn layer(&self, descriptor: &Descriptor) -> Result<Layer> {
        let path = self.path(&descriptor.digest, false);
        Layer::read(
            self.tree.open(&path)?,
            &descriptor.digest,
            &self.tree.display(&path),
        )
    }
}

pub fn read_oci(tree: &Tree, root: &str, tag: Option<&str>, access: &Access) -> Result<Contents> {
    let path = format!("{root}index.json");
    let place = tree.display(&path);
    let mut entries = image::parse::<Manifest>(&tree.read_small(&path)?, &place)?
        .manifests
        .unwrap_or_default();
    if let Some(tag) = tag {
        let missing = Error::several(
            format!("{place} has no tag `{tag}`"),
            entries.iter().filter_map(Descriptor::tag),
        );
        entries.retain(|entry| entry.is_named(tag));
        if entries.is_empty() {
            return Err(missing);
        }
    }
    entries.dedup_by(|a, b| a.digest == b.digest);
    let chosen = image::choose(&entries, access, &place)?;
    // Unlike a manifest list, a layout may hold several releases for one platform.
    let alike = || {
        entries
            .iter()
            .filter(|entry| entry.platform() == chosen.platform())
    };
    if alike().any(|entry| entry.digest != chosen.digest) {
        return Err(image::several_images(alike(), &place));
    }
    Layout::Oci.read(
        tree,
        root,
        &Reference::Digest(chosen.digest.clone()),
        access,
    )
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SavedImage {
    config: String,
    repo_tags: Option<Vec<String>>,
    layers: Vec<String>,
}

#[derive(Deserialize)]
struct LintPolicy {
    rootfs: RootFs,
}

#[derive(Deserialize)]
struct RootFs {
    diff_ids: Vec<Digest>,
}

/// `manifest.json` is an array in a docker-archive, and an object in a `dir:` copy.
pub fn read_saved(tree: &Tree, root: &str, tag: Option<&str>, access: &Access) -> Result<Contents> {
    let inside = |path: &str| format!("{root}{}", archive::normalised(path));
    let (bytes, place) = (
        tree.read_small(&inside("manifest.json"))?,
        tree.display(&inside("manifest.json")),
    );
    if !bytes.trim_ascii_start().starts_with(b"[") {
        return Layout::Dir.read(tree, root, &Reference::Tag(String::new()), access);
    }
    let images: Vec<SavedImage> = image::parse(&bytes, &place)?;
    let named = |image: &&SavedImage| {
        tag.is_none_or(|tag| {
            image
                .repo_tags
                .iter()
                .flatten()
                .any(|name| image::ends_in(name, tag))
        })
    };
    let [image] = images.iter().filter(named).collect::<Vec<_>>()[..] else {
        let tags = images
            .iter()
            .flat_map(|image| image.repo_tags.iter().flatten());
        return Err(Error::several(
            format!("{place}: name one of its images as docker-archive:PATH:TAG"),
            tags,
        ));
    };
    let digests = image::parse::<LintPolicy>(&tree.read_small(&inside(&image.config))?, &place)?
        .rootfs
        .diff_ids;
    if digests.len() != image.layers.len() {
        return Err(Error::at(
            place,
            "it lists another number of layers than the image's configuration",
        ));
    }
    // These digests are of the unpacked layers.
    let read = |(path, digest): (&String, &Digest)| {
        let place = tree.display(&inside(path));
        let stream = archive::unpacked(tree.open(&inside(path))?)
            .map_err(|cause| archive::damaged(&place, cause))?;
        Layer::read(stream, digest, &place)
    };
    layer::flatten(
        image.layers.iter().zip(&digests).rev().map(read),
        Origin::default(),
        &place,
    )
}
