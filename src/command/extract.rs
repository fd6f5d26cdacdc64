use super::{GainReport, Head, Journey};
use crate::common::resource::{ResourceId, kind};
use crate::common::words;
use crate::input::payload::RELEASE_IMAGE_PLACEHOLDER;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize, JsonSchema)]
pub struct ExtractReport {
    #[serde(flatten)]
    pub head: Head,
    /// The capabilities that the update turns on, whose manifests are included.
    pub gained: Vec<GainReport>,
    pub files: Vec<ExtractedFile>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct ExtractedFile {
    pub file: String,
    pub resources: Vec<ResourceId>,
    #[serde(skip)]
    pub text: String,
}

/// The manifests that the cluster applies, tombstones too, each as its file has it.
pub fn extract(journey: &Journey, only_credentials: bool, folder: &str) -> ExtractReport {
    let running = journey.arrived();
    let wanted = running.loaded.tasks.iter().filter(|task| {
        running.applies(task) && (!only_credentials || task.id.is(kind::CREDENTIALS_REQUEST))
    });
    let image = running
        .loaded
        .payload
        .origin
        .pull_spec
        .as_deref()
        .unwrap_or(RELEASE_IMAGE_PLACEHOLDER);
    let mut files: BTreeMap<String, ExtractedFile> = BTreeMap::new();
    for task in wanted {
        // Every file is written as a YAML stream.
        let name = if task.file.name.ends_with(".json") {
            format!("{}.yaml", task.file.name)
        } else {
            task.file.name.clone()
        };
        let file = files.entry(name.clone()).or_insert_with(|| ExtractedFile {
            file: name,
            ..ExtractedFile::default()
        });
        let text = task
            .text()
            .trim_start_matches('\u{feff}')
            .replace(RELEASE_IMAGE_PLACEHOLDER, image);
        file.text.extend([
            if text.starts_with("---") { "" } else { "---\n" },
            &text,
            if text.ends_with('\n') { "" } else { "\n" },
        ]);
        file.resources.push(task.id.clone());
    }
    let files: Vec<ExtractedFile> = files.into_values().collect();
    let number = words::count(
        files.iter().map(|file| file.resources.len()).sum(),
        if only_credentials {
            "CredentialsRequest"
        } else {
            "manifest"
        },
    );
    let leg = journey.last();
    let occasion = if leg.hop.has_outgoing {
        "after the update"
    } else {
        "a new install"
    };
    let verdict = format!(
        "wrote {number} in {} to {folder}, for {occasion}",
        words::count(files.len(), "file")
    );
    let mut head = Head::of(journey, "extract", verdict);
    if files
        .iter()
        .any(|file| file.text.contains(RELEASE_IMAGE_PLACEHOLDER))
    {
        head.warnings.push(format!(
            "the payload has no pull spec, so the operator's own image is written {RELEASE_IMAGE_PLACEHOLDER}"
        ));
    }
    let gained = leg
        .gains
        .iter()
        .filter(|_| leg.hop.has_outgoing)
        .map(|gain| GainReport::new(gain, leg, &journey.cluster));
    ExtractReport {
        head,
        gained: gained.collect(),
        files,
    }
}
