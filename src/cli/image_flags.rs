//! The flags that say how images are reached. Their names are those of `oc`.

use crate::input::source::Access;
use std::path::PathBuf;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Images", about = None, long_about = None)]
pub struct ImageFlags {
    /// The only credentials file to read
    #[arg(short = 'a', long, value_name = "FILE")]
    registry_config: Option<PathBuf>,
    /// Allow unverified TLS, or else plain HTTP
    #[arg(long, num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "false", default_missing_value = "true")]
    #[arg(
        value_name = "BOOL",
        hide_default_value = true,
        hide_possible_values = true
    )]
    #[arg(action = clap::ArgAction::Set, value_parser = clap::builder::BoolishValueParser::new())]
    insecure: bool,
    /// Trust this PEM bundle in place of the system's
    #[arg(long, value_name = "FILE")]
    certificate_authority: Option<PathBuf>,
    /// Choose from a manifest list by OS/ARCH/VARIANT (default: Linux on this CPU)
    #[arg(long, value_name = "REGEX")]
    filter_by_os: Option<String>,
    /// ImageDigestMirrorSets or ImageContentSourcePolicies, for images named by digest
    #[arg(long, alias = "icsp-file", value_name = "FILE")]
    idms_file: Option<PathBuf>,
    /// The folder that holds file:// images
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// Use only the cache, and contact no registry
    #[arg(long)]
    offline: bool,
    /// Where pulled layers are kept (default: ~/.cache/cvosim)
    #[arg(
        long,
        value_name = "DIR",
        env = "CVOSIM_CACHE_DIR",
        hide_env_values = true
    )]
    cache_dir: Option<PathBuf>,
    /// How long a registry may stay silent
    #[arg(long, value_name = "SECONDS", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

impl From<ImageFlags> for Access {
    fn from(flags: ImageFlags) -> Self {
        Self {
            registry_config: flags.registry_config,
            insecure: flags.insecure,
            certificate_authority: flags.certificate_authority,
            filter_by_os: flags.filter_by_os,
            idms_file: flags.idms_file,
            dir: flags.dir,
            offline: flags.offline,
            cache_dir: flags.cache_dir,
            timeout: flags.timeout,
        }
    }
}
