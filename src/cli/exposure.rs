use super::options::{ConfigFlag, FailOn, Output, Subject};
use super::{Context, Exit};
use crate::command::exposure::{ExposuresReport, exposure};
use crate::command::fleet::FleetReport;
use crate::common::Result;
use crate::input::cluster;
use crate::model::cvo::{Hop, Journey};
use std::path::PathBuf;

/// Show which clusters, out of all or out of a fleet, gain which capability
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cvosim exposure old/ new/\n  cvosim exposure old/ new/ --fleet clusters/"
)]
pub struct Arguments {
    /// The payload that clusters run
    from: String,
    /// The payload that they update to
    to: String,
    /// A folder, an archive or a List of many clusters; - for standard input
    #[arg(long, value_name = "PATH")]
    fleet: Vec<PathBuf>,
    #[command(flatten)]
    output: Output<ExposuresReport>,
    #[command(flatten)]
    fail_on: FailOn,
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    subject: Subject,
}

impl Arguments {
    pub fn run(self, context: &mut Context<'_>) -> Result<Exit> {
        let (config, description) = (
            self.config.read()?,
            context.description(&self.subject.cluster())?,
        );
        let clusters = context
            .inputs(&self.fleet)?
            .into_iter()
            .map(cluster::read_fleet)
            .collect::<Result<Vec<_>>>()?;
        let hops = Hop::along(&context.open([self.from, self.to], &self.subject)?);
        let journey = Journey::new(&hops, &description)?;
        let fleet = (!clusters.is_empty()).then(|| {
            FleetReport::new(
                &hops,
                &description,
                clusters.into_iter().flatten().collect(),
            )
        });
        context.report(
            &exposure(&journey, &config, fleet.transpose()?)?,
            &self.output,
            self.fail_on.level(),
        )
    }
}
