use super::options::{ConfigFlag, FailOn, Output, Subject, Target};
use super::{Context, Exit};
use crate::command::lint::{LintReport, lint};
use crate::common::Result;

/// Find what in a payload will go wrong, on any cluster
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cvosim lint new/ --from old/\n  cvosim lint new/ -o sarif > cvosim.sarif"
)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    output: Output<LintReport>,
    #[command(flatten)]
    fail_on: FailOn,
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    subject: Subject,
}

impl Arguments {
    pub fn run(self, context: &mut Context<'_>) -> Result<Exit> {
        let (config, journey) = (
            self.config.read()?,
            context.journey(self.target.names(), &self.subject)?,
        );
        context.report(
            &lint(&journey, &config)?,
            &self.output,
            self.fail_on.level(),
        )
    }
}
