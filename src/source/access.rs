use crate::base::{Error, Result};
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
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Images", about = None, long_about = None)]
pub struct Access {
    /// The only credentials file to read
    #[arg(short = 'a', long, value_name = "FILE")]
    pub registry_config: Option<PathBuf>,
    /// Allow unverified TLS, or else plain HTTP
    #[arg(long, num_args = 0..=1, require_equals = true, default_value = "false", default_missing_value = "true")]
    #[arg(value_name = "BOOL", hide_default_value = true, hide_possible_values = true)]
    #[arg(action = clap::ArgAction::Set, value_parser = clap::builder::BoolishValueParser::new())]
    pub insecure: bool,
    /// Trust this PEM bundle in place of the system's
    #[arg(long, value_name = "FILE")]
    pub certificate_authority: Option<PathBuf>,
    /// Choose from a manifest list by OS/ARCH/VARIANT (default: Linux on this CPU)
    #[arg(long, value_name = "REGEX")]
    pub filter_by_os: Option<String>,
    /// ImageDigestMirrorSets, for images named by digest
    #[arg(long, value_name = "FILE")]
    pub idms_file: Option<PathBuf>,
    /// The folder that holds file:// images
    #[arg(long, value_name = "DIR")]
    pub dir: Option<PathBuf>,
    /// Use only the cache, and contact no registry
    #[arg(long)]
    pub offline: bool,
    /// Where pulled layers are kept (default: ~/.cache/cvosim)
    #[arg(long, value_name = "DIR", env = "CVOSIM_CACHE_DIR", hide_env_values = true)]
    pub cache_dir: Option<PathBuf>,
    /// How long a registry may stay silent
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=3600))]
    pub timeout: u64,
}

/// Each CPU as images name it, and as release tags do.
const ARCHITECTURES: [(&str, &str); 4] =
    [("amd64", "x86_64"), ("arm64", "aarch64"), ("ppc64le", "ppc64le"), ("s390x", "s390x")];

impl Access {
    pub(super) fn platform_filter(&self) -> Result<Regex> {
        let own = match std::env::consts::ARCH {
            "powerpc64" => "ppc64le",
            cpu => ARCHITECTURES.iter().find(|(_, tag)| *tag == cpu).map_or(cpu, |(image, _)| image),
        };
        let pattern = self.filter_by_os.clone().unwrap_or_else(|| format!("linux/{own}"));
        Regex::new(&format!("(?i){pattern}")).map_err(|cause| Error::at("--filter-by-os", cause))
    }

    pub(super) fn tag_architecture(&self) -> Result<&'static str> {
        if self.filter_by_os.is_none() {
            return Ok(ARCHITECTURES[0].1);
        }
        let filter = self.platform_filter()?;
        let found = ARCHITECTURES.iter().find(|(image, _)| filter.is_match(&format!("linux/{image}")));
        let refusal = || Error::new("--filter-by-os matches none of linux/amd64, arm64, ppc64le and s390x");
        found.map(|(_, tag)| *tag).ok_or_else(refusal)
    }
}
