//! An OLM bundle: a ClusterServiceVersion and its CRDs.

use crate::common::resource::{ResourceId, kind};
use crate::common::yaml::{ManifestText, Value};
use crate::common::{Error, Result, files};
use crate::input::cluster::objects::{self, ParsedFile};
use crate::input::payload::{File, Location};
use crate::input::source::dump::{Archives, DumpFile, Input};
use std::path::Path;
use std::sync::Arc;

/// A bundle is one version of an operator, as OLM installs it.
pub struct Bundle {
    csv: Value,
    crds: Vec<Value>,
    /// This is the file that holds the ClusterServiceVersion.
    file: Arc<File>,
}

/// These are the objects of one file that a bundle is made of.
struct Contents {
    bundles: Vec<Bundle>,
    crds: Vec<Value>,
}

/// This is a file that could not be read, and so stops the reading only if it is one of the manifests.
struct BrokenFile {
    inner: String,
    error: Error,
}

impl Bundle {
    /// Reads a folder, an archive or one file. It returns none if there is no ClusterServiceVersion.
    pub fn read(input: Input<'_>) -> Result<Option<Self>> {
        let (mut bundles, mut crds, mut broken) = (Vec::new(), Vec::new(), Vec::new());
        let mut csv_path = None;
        for file in objects::read_each(input, Archives::NearTheTop, &|_| true, &contents)?.files {
            match file.result {
                Ok(contents) => {
                    if !contents.bundles.is_empty() {
                        csv_path = Some(file.inner);
                    }
                    bundles.extend(contents.bundles);
                    crds.extend(contents.crds);
                }
                Err(error) => broken.push(BrokenFile {
                    inner: file.inner,
                    error,
                }),
            }
        }
        if let Some(file) = broken
            .into_iter()
            .find(|file| file.matters(csv_path.as_deref()))
        {
            return Err(file.error);
        }
        if bundles.len() > 1 {
            return Err(Error::several(
                format!("{input} holds several bundles; give one"),
                bundles.iter().map(|bundle| &bundle.file.path),
            ));
        }
        Ok(bundles.pop().map(|bundle| Self { crds, ..bundle }))
    }

    /// Returns the id of its ClusterServiceVersion.
    pub fn id(&self) -> ResourceId {
        ResourceId::of(&self.csv)
    }

    /// Returns the entries of `spec.webhookdefinitions` as they are written.
    pub fn webhooks(&self) -> &[Value] {
        self.csv.at("spec.webhookdefinitions").items()
    }

    /// Returns the same entries, with their accessors.
    pub fn webhook_definitions(&self) -> impl Iterator<Item = WebhookDefinition<'_>> {
        self.webhooks()
            .iter()
            .map(|value| WebhookDefinition { value })
    }

    /// Returns the definitions of the API services that it owns.
    pub fn api_services(&self) -> &[Value] {
        self.csv.at("spec.apiservicedefinitions.owned").items()
    }

    /// Returns the entries of `spec.installModes`.
    pub fn install_modes(&self) -> &[Value] {
        self.csv.at("spec.installModes").items()
    }

    /// Returns its deployments, each with a `name` and a `spec`.
    pub fn deployments(&self) -> &[Value] {
        self.csv.at("spec.install.spec.deployments").items()
    }

    /// Returns the `spec` of one of its deployments, or null.
    pub fn deployment(&self, name: &str) -> &Value {
        let deployments = self.csv.at("spec.install.spec.deployments");
        &deployments.find("name", name)["spec"]
    }

    /// Says whether the ClusterServiceVersion lists a CRD as its own.
    pub fn owns_crd(&self, name: &str) -> bool {
        let owned = self.csv.at("spec.customresourcedefinitions.owned");
        !owned.find("name", name).is_null()
    }

    /// Returns a CRD that the bundle ships.
    pub fn crd(&self, name: &str) -> Option<&Value> {
        self.crds
            .iter()
            .find(|crd| crd.at("metadata.name").text() == name)
    }

    /// Points at a webhook definition, or else at the name of the ClusterServiceVersion.
    pub fn location(&self, definition: Option<&Value>) -> Location {
        let name = definition.and_then(|definition| definition.get("generateName"));
        self.file
            .quoted_location(name.unwrap_or(self.csv.at("metadata.name")).span)
    }
}

/// Parses a file with Kubernetes' decoder, as OLM does. So the last of two equal keys wins.
fn contents(file: DumpFile) -> Result<Contents> {
    let text = files::decode(&file.bytes, &file.path)?;
    let ManifestText {
        text, documents, ..
    } = ManifestText::parse(text.into_bytes());
    let documents = documents.map_err(|fault| fault.in_file(&file.path, &text))?;
    let parsed = ParsedFile {
        documents: documents
            .into_iter()
            .map(|document| document.value)
            .collect(),
        path: file.path,
        inner: file.inner,
        text,
    };
    let (mut csvs, mut crds) = (parsed.objects(), parsed.objects());
    csvs.retain(|object| object["kind"].text() == "ClusterServiceVersion");
    crds.retain(|object| ResourceId::of(object).is(kind::CRD));
    let mut bundles = Vec::new();
    if !csvs.is_empty() {
        let file = File::of_text(&parsed.path, &parsed.text);
        bundles.extend(csvs.into_iter().map(|csv| Bundle {
            csv,
            crds: Vec::new(),
            file: file.clone(),
        }));
    }
    Ok(Contents { bundles, crds })
}

impl BrokenFile {
    /// OLM takes its objects from the folder of the ClusterServiceVersion. What `metadata/` and other
    /// folders hold has no bearing on webhooks.
    fn matters(&self, csv_path: Option<&str>) -> bool {
        let folder = files::folder_of(Path::new(&self.inner));
        match csv_path {
            _ if folder.ends_with("manifests") || self.inner.contains("clusterserviceversion") => {
                true
            }
            Some(csv_path) => folder == files::folder_of(Path::new(csv_path)),
            None => !folder.ends_with("metadata"),
        }
    }
}

/// This is one entry of a ClusterServiceVersion's `spec.webhookdefinitions`.
#[derive(Clone, Copy)]
pub struct WebhookDefinition<'a> {
    pub value: &'a Value,
}

/// This says what the API server calls a webhook for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WebhookType {
    Validating,
    Mutating,
    Conversion,
}

impl<'a> WebhookDefinition<'a> {
    pub fn name(self) -> &'a str {
        self.value["generateName"].text()
    }

    pub fn deployment_name(self) -> &'a str {
        self.value["deploymentName"].text()
    }

    /// Returns its type, or none if OLM has no such type.
    pub fn webhook_type(self) -> Option<WebhookType> {
        match self.value["type"].text() {
            "ValidatingAdmissionWebhook" => Some(WebhookType::Validating),
            "MutatingAdmissionWebhook" => Some(WebhookType::Mutating),
            "ConversionWebhook" => Some(WebhookType::Conversion),
            _ => None,
        }
    }

    pub fn is_conversion(self) -> bool {
        self.webhook_type() == Some(WebhookType::Conversion)
    }

    /// Names its type as reports do.
    pub fn kind_word(self) -> &'static str {
        match self.webhook_type() {
            Some(WebhookType::Conversion) => "conversion",
            Some(WebhookType::Mutating) => "mutating",
            Some(WebhookType::Validating) | None => "validating",
        }
    }
}
