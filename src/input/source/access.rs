//! The settings with which images are reached.

use crate::common::{Error, Result};
use regex_lite::Regex;
use std::path::PathBuf;

/// How far the download of one layer has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The pull spec of the image.
    pub image: &'a str,
    /// The bytes received.
    pub done: u64,
    /// The size of the layer, in bytes.
    pub total: u64,
}

/// Is told each time that more of a layer has arrived.
pub type OnProgress<'a> = &'a (dyn Fn(Progress<'_>) + Sync);

/// Says how images are reached. The names are those of the flags of `oc`.
#[derive(Clone, Debug, Default)]
pub struct Access {
    /// The only credentials file to read.
    pub registry_config: Option<PathBuf>,
    /// Whether unverified TLS, or else plain HTTP, is allowed.
    pub insecure: bool,
    /// A PEM bundle to trust in place of the system's.
    pub certificate_authority: Option<PathBuf>,
    /// A pattern that chooses from a manifest list by `OS/ARCH/VARIANT`.
    pub filter_by_os: Option<String>,
    /// A file of ImageDigestMirrorSets or ImageContentSourcePolicies.
    pub idms_file: Option<PathBuf>,
    /// The folder that holds `file://` images.
    pub dir: Option<PathBuf>,
    /// Whether only the cache is used.
    pub offline: bool,
    /// Where pulled layers are kept, if not in `~/.cache/cvosim`.
    pub cache_dir: Option<PathBuf>,
    /// How many seconds a registry may stay silent.
    pub timeout: u64,
}

/// A CPU for which there are release images.
struct Architecture {
    /// Its name in an image's platform.
    in_images: &'static str,
    /// Its name at the end of a release's tag.
    in_tags: &'static str,
    /// Its name in `std::env::consts::ARCH`.
    in_rust: &'static str,
}

const ARCHITECTURES: [Architecture; 4] = [
    Architecture {
        in_images: "amd64",
        in_tags: "x86_64",
        in_rust: "x86_64",
    },
    Architecture {
        in_images: "arm64",
        in_tags: "aarch64",
        in_rust: "aarch64",
    },
    Architecture {
        in_images: "ppc64le",
        in_tags: "ppc64le",
        in_rust: "powerpc64",
    },
    Architecture {
        in_images: "s390x",
        in_tags: "s390x",
        in_rust: "s390x",
    },
];

/// Whether a release's tag can end in this word. `multi` is the manifest list of them all.
pub(super) fn is_tag_architecture(word: &str) -> bool {
    word == "multi" || ARCHITECTURES.iter().any(|cpu| cpu.in_tags == word)
}

impl Access {
    /// Gives what chooses among the platforms of a manifest list.
    pub(super) fn platform_filter(&self) -> Result<Regex> {
        let pattern = match &self.filter_by_os {
            Some(pattern) => pattern.clone(),
            None => {
                let this_cpu = std::env::consts::ARCH;
                let known = ARCHITECTURES.iter().find(|cpu| cpu.in_rust == this_cpu);
                format!("linux/{}", known.map_or(this_cpu, |cpu| cpu.in_images))
            }
        };
        Regex::new(&format!("(?i){pattern}")).map_err(|cause| Error::at("--filter-by-os", cause))
    }

    /// Gives the end of the tag for a bare version.
    pub(super) fn tag_architecture(&self) -> Result<&'static str> {
        if self.filter_by_os.is_none() {
            return Ok("x86_64");
        }
        let filter = self.platform_filter()?;
        for cpu in &ARCHITECTURES {
            if filter.is_match(&format!("linux/{}", cpu.in_images)) {
                return Ok(cpu.in_tags);
            }
        }
        Err(Error::new(
            "--filter-by-os matches none of linux/amd64, arm64, ppc64le and s390x",
        ))
    }
}
