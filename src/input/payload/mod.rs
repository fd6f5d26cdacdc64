//! Bytes to every manifest, unfiltered, with the release's metadata and images.

mod load;
mod location;
mod manifest;
mod metadata;
pub mod object;
mod open;
mod overlay;
mod reading;
mod revisions;
mod steering;
mod template;
mod template_source;

pub use location::Location;
pub use manifest::{File, Manifest, Position};
pub use metadata::Build;
pub use open::{Request, open};
pub use overlay::{BASE_IMAGE, UnknownImage};
pub use reading::{Reading, Refusal};
pub use revisions::{RevisionFiles, Revisions, UnparsedPayload};
pub use steering::{Annotations, annotation};
pub use template::RELEASE_IMAGE_PLACEHOLDER;

use crate::common::Memo;
use crate::common::release::{Gate, Minor, Profile, Release};
use crate::input::source::Origin;
use semver::Version;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

/// A payload is one release: its manifests, its images and its version.
pub struct Payload {
    pub origin: Origin,
    pub version: Version,
    /// The versions that are known to update to this one.
    pub previous: Vec<String>,
    /// Pull specs by tag.
    pub images: BTreeMap<String, String>,
    /// Where each image was built from, by tag, for those that say so.
    pub builds: BTreeMap<String, Build>,
    /// These are the tags that an overlay or a repository lists, and that `images` lacks.
    pub unknown_images: Vec<UnknownImage>,
    pub release: Arc<Release>,
    /// `release-metadata`, for findings about the release as a whole.
    pub version_location: Location,
    pub warnings: Vec<String>,
    /// In reading order: `manifests/`, then `release-manifests/`.
    files: Vec<reading::Source>,
    listed_gates: OnceLock<BTreeSet<Gate>>,
    readings: Memo<(Profile, Minor), Result<Arc<Reading>, Arc<Refusal>>>,
}
