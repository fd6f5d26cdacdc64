//! The flags that several commands share.

use crate::base::{Error, Result};
use crate::cluster::Flags;
use crate::finding::Level;
use crate::lint::{Config, config};
use crate::render::{Format, Report};
use crate::source::Access;
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Output<R: Report> {
    /// The format of the report
    #[arg(short = 'o', long = "output", default_value = "text", ignore_case = true, value_parser = formats::<R>())]
    pub format: Format,
    /// List everything
    #[arg(short, long)]
    pub verbose: bool,
    #[arg(skip)]
    report: PhantomData<fn(R)>,
}

fn formats<R: Report>() -> impl TypedValueParser<Value = Format> {
    let names = [Format::Text, Format::Json].iter().chain(R::FORMATS).filter_map(ValueEnum::to_possible_value);
    PossibleValuesParser::new(names).try_map(|name| Format::from_str(&name, true))
}

#[derive(Clone, Copy, ValueEnum)]
enum Threshold {
    Error,
    Warning,
    Note,
    Never,
}

#[derive(clap::Args)]
pub struct FailOn {
    /// The lowest level that gives exit 1
    #[arg(long, value_name = "LEVEL", default_value = "error", ignore_case = true)]
    fail_on: Threshold,
}

impl FailOn {
    pub fn level(&self) -> Option<Level> {
        Level::WORST_FIRST.get(self.fail_on as usize).copied()
    }
}

#[derive(clap::Args)]
pub struct ConfigFlag {
    /// Rule levels and suppressions (default: .cvosim.yaml, if it exists)
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl ConfigFlag {
    pub fn path(&self) -> &Path {
        self.config.as_deref().unwrap_or(Path::new(config::DEFAULT_PATH))
    }

    pub fn read(&self) -> Result<Config> {
        if self.config.is_some() || self.path().exists() { Config::read(self.path()) } else { Ok(Config::default()) }
    }
}

// What a command is asked about, besides the payloads' names. It comes last, since its parts bring headings.
#[derive(clap::Args)]
pub struct Subject {
    /// Put an operator's manifests/ folder in place of its files in the last payload
    #[arg(long, value_name = "TAG=DIR")]
    overlay: Vec<String>,
    #[command(flatten)]
    pub cluster: Flags,
    #[command(flatten)]
    pub access: Access,
}

impl Subject {
    pub fn overlays(&self) -> Result<BTreeMap<String, PathBuf>> {
        let mut overlays = BTreeMap::new();
        for given in &self.overlay {
            let parts = given.split_once('=').filter(|(tag, _)| !tag.is_empty() && !tag.contains(['/', '\\']));
            let (tag, folder) = parts
                .ok_or_else(|| Error::at("--overlay", "expected TAG=DIR, as in cluster-dns-operator=./manifests"))?;
            if overlays.insert(tag.trim().to_lowercase(), folder.into()).is_some() {
                return Err(Error::at("--overlay", format!("{tag} is given twice")));
            }
        }
        Ok(overlays)
    }
}

#[derive(clap::Args)]
pub struct Target {
    /// A folder, an archive, a pull spec or a version
    payload: String,
    #[arg(hide = true, value_name = "SECOND", value_parser = |_: &str| Err::<String, _>("give the outgoing payload with --from"))]
    _second: Option<String>,
    /// The payload that clusters update from
    #[arg(long)]
    from: Option<String>,
}

impl Target {
    pub fn names(&self) -> impl Iterator<Item = String> + use<> {
        self.from.clone().into_iter().chain([self.payload.clone()])
    }
}
