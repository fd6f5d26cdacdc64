//! The flags that narrow the resources which a report lists.

use crate::analysis::diff::Filter;

/// These flags make up a [`Filter`].
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Filter the resources", about = None, long_about = None)]
pub struct FilterFlags {
    /// Only these components, as in file names
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    component: Vec<String>,
    /// Only these kinds, as oc takes them
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    kind: Vec<String>,
    /// Only these namespaces
    #[arg(short, long, value_name = "LIST", value_delimiter = ',')]
    namespace: Vec<String>,
    /// Only resources that need one of these capabilities
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    capability: Vec<String>,
    /// Only what these images ship, by their tags
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    owner: Vec<String>,
}

impl From<FilterFlags> for Filter {
    fn from(flags: FilterFlags) -> Self {
        Self {
            component: flags.component,
            kind: flags.kind,
            namespace: flags.namespace,
            capability: flags.capability,
            owner: flags.owner,
        }
    }
}
