//! The arguments of `exposure`.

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
        let policy = self.config.read()?;
        let description = context.description(&self.subject.cluster())?;
        let fleet = cluster::read_fleet(&context.inputs(&self.fleet)?)?;
        let hops = Hop::along(&context.open([self.from, self.to], &self.subject)?);
        let journey = Journey::new(&hops, &description)?;
        let fleet = if self.fleet.is_empty() {
            None
        } else {
            Some(FleetReport::new(&hops, &description, fleet)?)
        };
        let report = exposure(&journey, &policy, fleet)?;
        context.report(&report, &self.output, self.fail_on.level())
    }
}
