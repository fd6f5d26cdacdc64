//! Bytes to every manifest, unfiltered, with the release's metadata and images.

mod load;
mod location;
mod manifest;
mod metadata;
pub mod object;
mod open;
mod overlay;
mod reading;
mod steering;
mod template;
mod template_source;

pub use location::Location;
pub use manifest::{File, Manifest, Position};
pub use metadata::Build;
pub use open::{Request, open};
pub use reading::{Reading, Refusal};
pub use steering::{Annotations, annotation};
pub use template::RELEASE_IMAGE_PLACEHOLDER;

use crate::common::Memo;
use crate::common::release::{Gate, Minor, Profile, Release};
use crate::input::source::Origin;
use semver::Version;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

pub struct Payload {
    pub origin: Origin,
    pub version: Version,
    /// The versions that are known to update to this one.
    pub previous: Vec<String>,
    /// Pull specs by tag.
    pub images: BTreeMap<String, String>,
    /// Where each image was built from, by tag, for those that say so.
    pub builds: BTreeMap<String, Build>,
    pub release: Arc<Release>,
    /// `release-metadata`, for findings about the release as a whole.
    pub version_location: Location,
    pub warnings: Vec<String>,
    /// In reading order: `manifests/`, then `release-manifests/`.
    files: Vec<reading::Source>,
    listed_gates: OnceLock<BTreeSet<Gate>>,
    readings: Memo<(Profile, Minor), Result<Arc<Reading>, Arc<Refusal>>>,
}
