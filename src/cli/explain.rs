use super::options::{Output, Subject};
use super::{Context, Exit};
use crate::command::explain::{self, ExplainReport};
use crate::common::{Error, Result};
use crate::input::source;
use crate::model::cvo::Hop;
use std::path::Path;

/// Say why a capability is turned on, why a resource is applied, or what a rule means
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cvosim explain baremetal old/ new/ --cluster must-gather/\n  \
    cvosim explain clusteroperator/console new/ --baseline None\n  cvosim explain implicit-capability"
)]
pub struct Arguments {
    /// A capability, a resource such as clusteroperator/dns, a rule, `rules`, or a cause such as carve-out
    #[arg(value_name = "SUBJECT")]
    name: String,
    /// The payload that the cluster runs. Alone, it is updated to itself
    from: Option<String>,
    /// The payload that it updates to
    to: Option<String>,
    #[command(flatten)]
    output: Output<ExplainReport>,
    #[command(flatten)]
    subject: Subject,
}

impl Arguments {
    pub fn run(self, context: &mut Context<'_>) -> Result<Exit> {
        let name = self.name.trim();
        let report = match explain::rule(name) {
            Some(report) => report,
            None if self.from.is_none() => explain::without_payload(name)?,
            None if source::holds_payload(Path::new(name))
                && self
                    .to
                    .as_ref()
                    .is_some_and(|last| !Path::new(last).exists()) =>
            {
                return Err(Error::at(name, "the subject comes first")
                    .help("run `cvosim explain SUBJECT FROM TO`"));
            }
            None => {
                let description = context.description(&self.subject.cluster())?;
                let payloads = context.open(self.from.into_iter().chain(self.to), &self.subject)?;
                explain::in_payloads(name, &Hop::along(&payloads), &description)?
            }
        };
        context.report(&report, &self.output, None)
    }
}
