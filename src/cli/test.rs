use super::options::Output;
use super::{Context, Exit};
use crate::base::Result;
use crate::finding::Level;
use crate::report::test::TestReport;
use crate::scenario;
use crate::source::Access;
use std::path::PathBuf;

/// Check that scenarios still give their expected results and snapshots
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cvosim test\n  cvosim test scenarios/ -o junit > junit.xml\n  cvosim test scenarios/overlap.yaml --update"
)]
pub struct Arguments {
    /// Scenario files, or folders of them
    #[arg(default_value = "scenarios", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the snapshots that are missing or differ
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    output: Output<TestReport>,
    #[command(flatten)]
    access: Access,
}

impl Arguments {
    pub fn run(self, context: &mut Context<'_>) -> Result<Exit> {
        let report = scenario::run(&self.paths, self.update, &self.access, context.on_progress())?;
        context.report(&report, &self.output, Some(Level::Error))
    }
}
