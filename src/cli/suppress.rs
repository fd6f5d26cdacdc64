//! The `suppress` command.

use super::options::{ConfigFlag, Subject, Target};
use super::{Context, Exit};
use crate::analysis::lint::{Linter, RuleSet};
use crate::command::lint::target_findings;
use crate::common::{Error, Result, files, words};

/// Write today's findings into the configuration file, so that only new ones show
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cvosim suppress new/ --from old/ \
        --reason \"known when we adopted cvosim\"")]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// Why these findings are accepted
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "present when the suppressions were written"
    )]
    reason: String,
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    subject: Subject,
}

impl Arguments {
    pub fn run(self, context: &mut Context<'_>) -> Result<Exit> {
        if self.reason.trim().is_empty() {
            return Err(Error::at("--reason", "a suppression needs a reason"));
        }
        let path = self.config.path();
        let policy = self.config.read_if_present()?;
        let journey = context.journey(self.target.names(), &self.subject)?;
        let linter = Linter::new(&journey.first().hop, RuleSet::NEWEST);
        let findings = target_findings(&journey, &linter, &policy)?.shown;
        if !findings.is_empty() {
            let text = policy.text_suppressing(&findings, &self.reason)?;
            files::write_atomically(&files::link_target(path), text.as_bytes())?;
        }
        let path = path.display().to_string();
        context.write(format!(
            "added {} to {}\n",
            words::count(findings.len(), "suppression"),
            words::printable(&path)
        ))
    }
}
