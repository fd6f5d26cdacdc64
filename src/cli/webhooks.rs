use super::options::{ConfigFlag, FailOn, Output, Subject};
use super::{Context, Exit};
use crate::analysis::lint::Level;
use crate::command::webhooks::{self, WebhooksReport};
use crate::common::{Error, Result};
use crate::input::bundle::Bundle;
use crate::input::source::{self, dump::Input};
use crate::model::olm::Olm;
use std::path::Path;

/// Show whether each webhook of a payload or an OLM bundle reaches a server
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cvosim webhooks payload/\n  cvosim webhooks bundle/ --release 4.6.30 --cert-dir /tmp/k8s-webhook-server/serving-certs"
)]
pub struct Arguments {
    /// A payload, or a bundle's folder, archive or ClusterServiceVersion
    source: String,
    /// The OpenShift release that a bundle is installed on (default: the newest)
    #[arg(long, value_name = "VERSION")]
    release: Option<String>,
    /// The folder in which the servers read their certificate
    #[arg(long, value_name = "PATH")]
    cert_dir: Option<String>,
    #[command(flatten)]
    output: Output<WebhooksReport>,
    #[command(flatten)]
    fail_on: FailOn,
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    subject: Subject,
}

impl Arguments {
    pub fn run(self, context: &mut Context<'_>) -> Result<Exit> {
        let (cert_dir, olm, path) = (
            self.cert_dir.as_deref(),
            Olm::of(self.release.as_deref())?,
            Path::new(&self.source),
        );
        let config = self.config.read()?;
        let report = if path.exists() && !source::holds_payload(path) {
            let neither = || {
                Error::at(
                    &self.source,
                    "found neither a payload nor a ClusterServiceVersion",
                )
            };
            webhooks::of_bundle(
                &Bundle::read(Input::Path(path))?.ok_or_else(neither)?,
                &olm,
                cert_dir,
                &config,
                crate::analysis::lint::RuleSet::NEWEST,
            )
        } else {
            if self.release.is_some() {
                context.say(
                    Level::Warning,
                    "--release is for bundles; a payload has its own",
                    &[],
                );
            }
            webhooks::of_payload(
                &context.journey([self.source], &self.subject)?,
                cert_dir,
                &config,
            )?
        };
        context.report(&report, &self.output, self.fail_on.level())
    }
}
