//! An OLM bundle: a ClusterServiceVersion and its CRDs.

use crate::common::resource::{ResourceId, kind};
use crate::common::yaml::Value;
use crate::common::{Error, Result};
use crate::input::cluster::objects::{self, ParsedFile};
use crate::input::payload::{File, Location};
use crate::input::source::dump::Input;
use std::cell::LazyCell;
use std::sync::Arc;

const CSV: &str = "ClusterServiceVersion";

pub struct Bundle {
    pub csv: Value,
    pub definitions: Vec<Value>,
    path: String,
    text: Arc<str>,
}

impl Bundle {
    /// None if there is no CSV.
    pub fn read(input: Input<'_>) -> Result<Option<Self>> {
        let keep = |file: &ParsedFile| {
            let (csvs, others): (Vec<_>, Vec<_>) = file
                .objects()
                .into_iter()
                .partition(|object| object["kind"].text() == CSV);
            let text = LazyCell::new(|| Arc::from(file.text.as_str()));
            let bundle = |csv| Self {
                csv,
                definitions: Vec::new(),
                path: file.path.clone(),
                text: Arc::clone(&text),
            };
            let definitions = others
                .into_iter()
                .filter(|object| ResourceId::of(object).is(kind::CRD));
            Ok((
                csvs.into_iter().map(bundle).collect::<Vec<_>>(),
                definitions.collect::<Vec<_>>(),
            ))
        };
        let (mut bundles, mut definitions) = (Vec::new(), Vec::new());
        for (_, (csvs, crds)) in objects::read_files(input, &|_| true, &keep)? {
            bundles.extend(csvs);
            definitions.extend(crds);
        }
        if bundles.len() > 1 {
            return Err(Error::several(
                format!("{input} holds several bundles; give one"),
                bundles.iter().map(|b| &b.path),
            ));
        }
        Ok(bundles.pop().map(|bundle| Self {
            definitions,
            ..bundle
        }))
    }

    pub fn id(&self) -> ResourceId {
        ResourceId::of(&self.csv)
    }

    pub fn webhooks(&self) -> &[Value] {
        self.csv.at("spec.webhookdefinitions").items()
    }

    pub fn api_services(&self) -> &[Value] {
        self.csv.at("spec.apiservicedefinitions.owned").items()
    }

    /// The `spec` of one of the CSV's deployments, or null.
    pub fn deployment(&self, name: &str) -> &Value {
        &self
            .csv
            .at("spec.install.spec.deployments")
            .find("name", name)["spec"]
    }

    /// Points at a definition, or at the CSV's name.
    pub fn location(&self, definition: Option<&Value>) -> Location {
        let name = definition.and_then(|definition| definition.get("generateName"));
        File::of_text(&self.path, &self.text)
            .quoted_location(name.unwrap_or(self.csv.at("metadata.name")).span)
    }
}

pub fn is_conversion(definition: &Value) -> bool {
    definition["type"].text() == "ConversionWebhook"
}

pub fn kind_of(definition: &Value) -> &'static str {
    match definition["type"].text() {
        "ConversionWebhook" => "conversion",
        "MutatingAdmissionWebhook" => "mutating",
        _ => "validating",
    }
}
