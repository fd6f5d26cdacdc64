//! The commands that describe the tool itself, each from the definitions that it runs on.

use super::{Cli, Context, Exit};
use crate::analysis::{drift, lint};
use crate::command::{self, scenario};
use crate::common::{Error, Result};
use crate::render;
use clap::CommandFactory;
use schemars::generate::SchemaSettings;
use std::path::PathBuf;

/// Print the JSON Schema of a report or of one of the tool's files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cvosim schema scenario > scenario.schema.json")]
pub struct Schema {
    /// A command, for its report, or a kind of file
    #[arg(ignore_case = true)]
    name: SchemaName,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SchemaName {
    Diff,
    Pr,
    Explain,
    Plan,
    Exposure,
    Lint,
    Test,
    Drift,
    Webhooks,
    Extract,
    Scenario,
    Config,
    Owners,
}

impl Schema {
    pub fn run(self, context: &mut Context<'_>) -> Result<Exit> {
        let [written, read] = [
            SchemaSettings::default().for_serialize(),
            SchemaSettings::default(),
        ]
        .map(SchemaSettings::into_generator);
        context.write(render::json(&match self.name {
            SchemaName::Diff => written.into_root_schema_for::<command::diff::DiffReport>(),
            SchemaName::Pr => written.into_root_schema_for::<command::pr::PrReport>(),
            SchemaName::Explain => {
                written.into_root_schema_for::<command::explain::ExplainReport>()
            }
            SchemaName::Plan => written.into_root_schema_for::<command::plan::PlanReport>(),
            SchemaName::Exposure => {
                written.into_root_schema_for::<command::exposure::ExposuresReport>()
            }
            SchemaName::Lint => written.into_root_schema_for::<command::lint::LintReport>(),
            SchemaName::Test => written.into_root_schema_for::<command::test::TestReport>(),
            SchemaName::Drift => written.into_root_schema_for::<command::drift::DriftReport>(),
            SchemaName::Webhooks => {
                written.into_root_schema_for::<command::webhooks::WebhooksReport>()
            }
            SchemaName::Extract => {
                written.into_root_schema_for::<command::extract::ExtractReport>()
            }
            SchemaName::Scenario => read.into_root_schema_for::<scenario::Scenario>(),
            SchemaName::Config => read.into_root_schema_for::<lint::policy::ConfigFile>(),
            SchemaName::Owners => read.into_root_schema_for::<drift::Owners>(),
        })?)
    }
}

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(cvosim completions bash)")]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, context: &mut Context<'_>) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "cvosim", &mut script);
        context.write(script)
    }
}

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cvosim man | man -l -\n  cvosim man --to ~/.local/share/man/man1"
)]
pub struct Man {
    /// Write all the pages into this folder
    #[arg(long, value_name = "DIR")]
    to: Option<PathBuf>,
}

impl Man {
    pub fn run(self, context: &mut Context<'_>) -> Result<Exit> {
        let mut page = Vec::new();
        let made = match &self.to {
            Some(folder) => std::fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), folder)),
            None => clap_mangen::Man::new(Cli::command()).render(&mut page),
        };
        made.map_err(|cause| Error::at("the man pages", cause))?;
        context.write(page)
    }
}
