//! Parses the files of several payloads together.

use super::metadata::{self, Metadata};
use super::reading::{self, Parsed, Source};
use super::{File, Payload};
use crate::common::release::{Behaviour, Capabilities, Minor, Profile, Release};
use crate::common::yaml::{ManifestText, Schemas};
use crate::common::{Memo, Result};
use crate::input::source::{self, Contents, NamedBytes};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// Fewer manifests than this may all have one profile by chance; a whole payload has this many that lack each.
const FEWEST_TO_LOOK_FILTERED: usize = 20;

/// A text to parse, and the files that hold it: payload, whether its own, name and path.
struct Job {
    bytes: Vec<u8>,
    is_template: bool,
    holders: Vec<(usize, bool, String, String)>,
}

impl Payload {
    pub fn load_all(all: Vec<Contents>) -> Result<Vec<Self>> {
        let mut jobs = Vec::new();
        let mut by_name_and_size = HashMap::new();
        let mut heads = Vec::new();
        let metadata: Vec<_> = all.par_iter().map(Metadata::read).collect();
        for (payload, (contents, metadata)) in all.into_iter().zip(metadata).enumerate() {
            heads.push((metadata?, contents.origin, contents.own.is_some()));
            let own = contents.own.into_iter().flatten().map(|file| (true, file));
            let files = own.chain(contents.release.into_iter().map(|file| (false, file)));
            for (is_own, file) in files.filter(|(_, file)| source::is_manifest_name(&file.name)) {
                let NamedBytes { name, path, bytes } = file;
                let is_template = is_own && memchr::memmem::find(&bytes, b"{{").is_some();
                // Many files do not change between releases, and parsing is nearly all of the time.
                let twin = by_name_and_size
                    .entry((is_own, name.clone(), bytes.len()))
                    .or_insert(jobs.len());
                if jobs.get(*twin).is_none_or(|job: &Job| job.bytes != bytes) {
                    *twin = jobs.len();
                    jobs.push(Job {
                        bytes,
                        is_template,
                        holders: Vec::new(),
                    });
                }
                jobs[*twin].holders.push((payload, is_own, name, path));
            }
        }
        let run = |family: Vec<Job>| {
            let mut schemas = Schemas::default();
            family
                .into_iter()
                .flat_map(|job| job.run(&mut schemas))
                .collect::<Vec<_>>()
        };
        let mut sources: Vec<_> = families(jobs)
            .into_iter()
            .par_bridge()
            .flat_map_iter(run)
            .collect();
        sources.sort_by(|a, b| a.0.cmp(&b.0));
        let mut files: Vec<Vec<Source>> = heads.iter().map(|_| Vec::new()).collect();
        for ((payload, ..), source) in sources {
            files[payload].push(source);
        }
        let build =
            |((metadata, origin, has_own), files)| Self::new(metadata, origin, has_own, files);
        let payloads: Vec<_> = heads.into_par_iter().zip(files).map(build).collect();
        payloads.into_iter().collect()
    }

    fn new(
        metadata: Metadata,
        origin: source::Origin,
        has_own: bool,
        files: Vec<Source>,
    ) -> Result<Self> {
        let release = Arc::new(Release::new(Minor::of(&metadata.version), || {
            declared_capabilities(&files)
        }));
        let Metadata {
            version,
            version_location,
            previous,
            image_stream,
        } = metadata;
        let (images, (warnings, listed_gates, readings)) =
            (metadata::images(&image_stream), Default::default());
        let mut payload = Self {
            origin,
            version,
            previous,
            images,
            release,
            version_location,
            warnings,
            files,
            listed_gates,
            readings,
        };
        payload.warnings = payload.input_warnings(has_own)?;
        Ok(payload)
    }

    fn input_warnings(&self, has_own: bool) -> Result<Vec<String>> {
        let (given, advice) = (&self.origin.given, source::WHOLE_PAYLOAD_ADVICE);
        let reading = self.read(&Profile::default())?;
        let mut warnings = Vec::new();
        let in_all = |profile: &&str| {
            reading
                .manifests
                .iter()
                .all(|m| m.steering.profiles.iter().any(|p| p == profile))
        };
        let filtered = Profile::STEERING.into_iter().find(in_all);
        let filtered = filtered
            .filter(|_| self.origin.flat && reading.manifests.len() >= FEWEST_TO_LOOK_FILTERED);
        if let Some(profile) = filtered {
            warnings.push(format!(
                "{given} looks filtered by `oc adm release extract --included`: every manifest includes {profile}. \
                 What an update would turn on may be gone from it; {advice}"
            ));
        }
        if !has_own {
            warnings.push(format!(
                "{given} lacks manifests/, so the operator's own resources and CRDs are unseen and task numbers are \
                 too low; {advice}"
            ));
        }
        warnings.extend(Release::newer_than_known(&self.version));
        if !self.release.does(Behaviour::HasCapabilities) {
            warnings.push(format!(
                "{} is older than 4.11, so it has no capabilities",
                self.version
            ));
        }
        for refusal in &reading.skipped {
            warnings.push(format!(
                "{}: {}; the operator skips this file",
                refusal.location.place(),
                refusal.cause
            ));
        }
        Ok(warnings)
    }
}

/// The variants of a CRD go to one thread, where they share their schemas' blocks. The largest family is first, so
/// that no thread is left with it at the end.
fn families(jobs: Vec<Job>) -> Vec<Vec<Job>> {
    let mut families: HashMap<Vec<u8>, Vec<Job>> = HashMap::new();
    let name = memchr::memmem::Finder::new("\n  name: ");
    for job in jobs {
        let line = name
            .find(&job.bytes)
            .and_then(|at| job.bytes[at + 1..].split(|&byte| byte == b'\n').next());
        families
            .entry(line.unwrap_or(job.holders[0].2.as_bytes()).into())
            .or_default()
            .push(job);
    }
    let mut families: Vec<_> = families.into_values().collect();
    families.sort_by_cached_key(|family| {
        std::cmp::Reverse(family.iter().map(|job| job.bytes.len()).sum::<usize>())
    });
    families
}

impl Job {
    /// Each file, under a key that sorts into reading order.
    fn run(
        self,
        schemas: &mut Schemas,
    ) -> impl Iterator<Item = ((usize, bool, String), Source)> + use<> {
        let content = Arc::new(match self.is_template {
            true => ManifestText {
                text: String::from_utf8_lossy(&self.bytes).into(),
                documents: Ok(Vec::new()),
                json_fault: None,
            },
            false => ManifestText::parse_sharing(self.bytes, Some(schemas)),
        });
        self.holders
            .into_iter()
            .map(move |(payload, is_own, name, path)| {
                let file = File::new(name.clone(), path, is_own, content.clone());
                let source = if self.is_template {
                    Source::Template(file, Memo::default())
                } else {
                    Source::Plain(Parsed::new(file))
                };
                ((payload, !is_own, name), source)
            })
    }
}

/// The capability enum of the ClusterVersion CRD.
fn declared_capabilities(files: &[Source]) -> Capabilities {
    const NAMES: &str = "schema.openAPIV3Schema.properties.spec.properties.capabilities.properties.\
        additionalEnabledCapabilities.items.enum";
    let definitions = reading::plain_manifests(files)
        .filter(|m| m.id.name == "clusterversions.config.openshift.io");
    let versions = definitions.flat_map(|manifest| manifest.object.at("spec.versions").items());
    versions
        .flat_map(|version| version.at(NAMES).texts())
        .map(Into::into)
        .collect()
}
