use super::options::{ConfigFlag, FailOn, Output, Subject, Target};
use super::{Context, Exit};
use crate::command::plan::{PlanReport, plan};
use crate::common::Result;
use crate::model::cvo::Mode;

/// Show the order of tasks, what a failure blocks, or where a stuck update stands
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cvosim plan new/ --from old/ --fail clusteroperator/dns\n  \
    cvosim plan new/ --cluster must-gather/\n  cvosim plan new/ --mode install -o dot"
)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// What the operator is doing
    #[arg(long, default_value = "update", ignore_case = true)]
    mode: ModeFlag,
    /// Let this resource's task fail
    #[arg(long, value_name = "RESOURCE")]
    fail: Vec<String>,
    #[command(flatten)]
    output: Output<PlanReport>,
    #[command(flatten)]
    fail_on: FailOn,
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    subject: Subject,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModeFlag {
    Update,
    Install,
    Reconcile,
}

impl From<ModeFlag> for Mode {
    fn from(flag: ModeFlag) -> Self {
        match flag {
            ModeFlag::Update => Self::Update,
            ModeFlag::Install => Self::Install,
            ModeFlag::Reconcile => Self::Reconcile,
        }
    }
}

impl Arguments {
    pub fn run(self, context: &mut Context<'_>) -> Result<Exit> {
        let (config, journey) = (
            self.config.read()?,
            context.journey(self.target.names(), &self.subject)?,
        );
        context.report(
            &plan(&journey, &config, self.mode.into(), &self.fail)?,
            &self.output,
            self.fail_on.level(),
        )
    }
}
