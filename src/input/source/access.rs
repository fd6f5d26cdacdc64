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

pub type OnProgress<'a> = &'a (dyn Fn(Progress<'_>) + Sync);

/// How images are reached. The names are those of `oc`.
#[derive(Clone, Debug, Default)]
pub struct Access {
    /// The only credentials file to read
    pub registry_config: Option<PathBuf>,
    /// Allow unverified TLS, or else plain HTTP
    pub insecure: bool,
    /// Trust this PEM bundle in place of the system's
    pub certificate_authority: Option<PathBuf>,
    /// Choose from a manifest list by OS/ARCH/VARIANT (default: Linux on this CPU)
    pub filter_by_os: Option<String>,
    /// ImageDigestMirrorSets, for images named by digest
    pub idms_file: Option<PathBuf>,
    /// The folder that holds file:// images
    pub dir: Option<PathBuf>,
    /// Use only the cache, and contact no registry
    pub offline: bool,
    /// Where pulled layers are kept (default: ~/.cache/cvosim)
    pub cache_dir: Option<PathBuf>,
    /// How long a registry may stay silent
    pub timeout: u64,
}

/// Each CPU as images name it, and as release tags do.
const ARCHITECTURES: [(&str, &str); 4] = [
    ("amd64", "x86_64"),
    ("arm64", "aarch64"),
    ("ppc64le", "ppc64le"),
    ("s390x", "s390x"),
];

impl Access {
    pub(super) fn platform_filter(&self) -> Result<Regex> {
        let own = match std::env::consts::ARCH {
            "powerpc64" => "ppc64le",
            cpu => ARCHITECTURES
                .iter()
                .find(|(_, tag)| *tag == cpu)
                .map_or(cpu, |(image, _)| image),
        };
        let pattern = self
            .filter_by_os
            .clone()
            .unwrap_or_else(|| format!("linux/{own}"));
        Regex::new(&format!("(?i){pattern}")).map_err(|cause| Error::at("--filter-by-os", cause))
    }

    pub(super) fn tag_architecture(&self) -> Result<&'static str> {
        if self.filter_by_os.is_none() {
            return Ok(ARCHITECTURES[0].1);
        }
        let filter = self.platform_filter()?;
        let found = ARCHITECTURES
            .iter()
            .find(|(image, _)| filter.is_match(&format!("linux/{image}")));
        let refusal =
            || Error::new("--filter-by-os matches none of linux/amd64, arm64, ppc64le and s390x");
        found.map(|(_, tag)| *tag).ok_or_else(refusal)
    }
}
