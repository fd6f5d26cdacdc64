use super::filter_flags::FilterFlags;
use super::options::{ConfigFlag, FailOn, Output, Subject};
use super::{Context, Exit};
use crate::analysis::lint::{Linter, RuleSet};
use crate::command::diff::{DiffReport, diff};
use crate::common::{Error, Result};
use crate::model::cvo::{Hop, Journey};

/// Show what an update does: capabilities, findings, resources and order
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cvosim diff 4.18.3 4.19.0\n  cvosim diff old/ new/ --baseline None --enable Console\n  \
    cvosim diff --cluster must-gather.tar.gz 4.19.0\n  cvosim diff p/ p/ --overlay cluster-dns-operator=./manifests"
)]
pub struct Arguments {
    /// FROM, TO and any further hops. With --cluster, TO alone is enough
    #[arg(required = true, value_name = "PAYLOAD")]
    payloads: Vec<String>,
    #[command(flatten)]
    output: Output<DiffReport>,
    #[command(flatten)]
    fail_on: FailOn,
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    filter: FilterFlags,
}

impl Arguments {
    pub fn run(self, context: &mut Context<'_>) -> Result<Exit> {
        let (config, description) = (
            self.config.read()?,
            context.description(&self.subject.cluster())?,
        );
        let mut names = self.payloads;
        if names.len() == 1 {
            let missing = Error::new("`diff` needs two payloads").help(
                "give FROM and TO, or a --cluster whose ClusterVersion names its release image",
            );
            names.insert(0, description.release_image().ok_or(missing)?.into());
        }
        let journey = Journey::new(
            &Hop::along(&context.open(names, &self.subject)?),
            &description,
        )?;
        context.report(
            &diff(
                &journey,
                &Linter::for_each(&journey.hops(), RuleSet::NEWEST),
                &config,
                &self.filter.into(),
            )?,
            &self.output,
            self.fail_on.level(),
        )
    }
}
