//! The flags that describe a cluster.

use crate::input::cluster::Flags;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Cluster", about = None, long_about = None)]
pub struct ClusterFlags {
    /// A ClusterVersion, install-config, site file, HostedCluster, must-gather or Insights archive; - for standard input
    #[arg(long = "cluster", value_name = "PATH")]
    files: Vec<std::path::PathBuf>,
    /// The baseline capability set, such as None or v4.14 (default: vCurrent)
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// Additional enabled capabilities
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    enable: Option<Vec<String>>,
    /// Capabilities that the cluster's status lists as enabled
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    already_enabled: Option<Vec<String>>,
    /// The cluster profile (default: self-managed-high-availability)
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// The feature set (default: Default)
    #[arg(long, value_name = "NAME")]
    feature_set: Option<String>,
    /// The exact enabled gates, for every payload (default: each payload's own)
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    feature_gates: Option<Vec<String>>,
    /// The operator's exclusion identifier
    #[arg(long, value_name = "NAME")]
    exclude: Option<String>,
    /// Resources with an unmanaged override
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    unmanaged: Option<Vec<String>>,
    /// The platform, such as aws or baremetal, whose CredentialsRequests count (default: all)
    #[arg(long, value_name = "NAME")]
    cloud: Option<String>,
    /// The update is forced past the operator's preconditions
    #[arg(long)]
    force: bool,
}

impl From<ClusterFlags> for Flags {
    fn from(flags: ClusterFlags) -> Self {
        Self {
            files: flags.files,
            baseline: flags.baseline,
            enable: flags.enable,
            already_enabled: flags.already_enabled,
            profile: flags.profile,
            feature_set: flags.feature_set,
            feature_gates: flags.feature_gates,
            exclude: flags.exclude,
            unmanaged: flags.unmanaged,
            cloud: flags.cloud,
            force: flags.force,
        }
    }
}
