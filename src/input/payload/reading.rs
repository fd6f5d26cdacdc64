//! A payload as one release of the operator reads it, before anything is left out.

use super::template::{self, Fields};
use super::{File, Location, Manifest, Payload};
use crate::common::release::{Behaviour, Capabilities, Gate, Profile, Release};
use crate::common::resource::{ResourceId, kind};
use crate::common::yaml::{ManifestText, SyntaxError};
use crate::common::{Error, Failure, Memo, Result};
use foldhash::{HashMap, HashMapExt};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A file with its manifests, or why it has none.
pub(super) struct Parsed {
    pub file: Arc<File>,
    pub manifests: Result<Vec<Arc<Manifest>>, SyntaxError>,
}

impl Parsed {
    pub fn new(file: Arc<File>) -> Arc<Self> {
        Arc::new(Self {
            manifests: file.manifests(),
            file,
        })
    }
}

pub(super) enum Source {
    Plain(Arc<Parsed>),
    /// Kept unparsed, and parsed once for each text that it renders to.
    Template(Arc<File>, Memo<String, Arc<Parsed>>),
}

/// Why an operator does not read a file.
pub struct Refusal {
    pub location: Location,
    pub cause: String,
    pub in_template: bool,
    /// This tool gave up, where the operator might not.
    pub is_past_limit: bool,
}

impl Refusal {
    pub fn error(&self) -> Error {
        let error = Error::at(self.location.place(), self.cause.as_str());
        if self.is_past_limit {
            return error.of_sort(Failure::PastLimit);
        }
        error.help("the operator refuses the whole payload for one bad file, even a file that the cluster leaves out")
    }
}

pub struct Reading {
    /// In reading order.
    pub manifests: Vec<Arc<Manifest>>,
    /// For each of them, whether no other has its id.
    pub unique: Vec<bool>,
    /// Templates that failed, where the operator goes on without them.
    pub skipped: Vec<Refusal>,
    positions: HashMap<ResourceId, Vec<usize>>,
    /// The id of each CRD, by the group and then the kind that it defines.
    definitions: HashMap<String, HashMap<String, ResourceId>>,
}

impl Reading {
    /// Where in `manifests` an id is.
    pub fn positions(&self, id: &ResourceId) -> &[usize] {
        self.positions.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn with_id(&self, id: &ResourceId) -> impl Iterator<Item = &Arc<Manifest>> + use<'_> {
        self.positions(id)
            .iter()
            .map(|&position| &self.manifests[position])
    }

    /// The id of the CRD in this payload that defines a resource's kind.
    pub fn definition_of(&self, id: &ResourceId) -> Option<&ResourceId> {
        self.definitions
            .get(id.group.as_str())?
            .get(id.kind.as_str())
    }

    fn new(manifests: Vec<Arc<Manifest>>, skipped: Vec<Refusal>) -> Self {
        let mut positions: HashMap<_, Vec<_>> = HashMap::with_capacity(manifests.len());
        let mut definitions: HashMap<_, HashMap<_, _>> = HashMap::new();
        for (position, manifest) in manifests.iter().enumerate() {
            positions
                .entry(manifest.id.clone())
                .or_default()
                .push(position);
            if manifest.id.is(kind::CRD) {
                let [group, kind] = ["spec.group", "spec.names.kind"]
                    .map(|path| manifest.object.at(path).text().into());
                definitions
                    .entry(group)
                    .or_default()
                    .insert(kind, manifest.id.clone());
            }
        }
        let unique = manifests
            .iter()
            .map(|manifest| positions[&manifest.id].len() == 1)
            .collect();
        Self {
            manifests,
            unique,
            skipped,
            positions,
            definitions,
        }
    }
}

impl Payload {
    pub fn read_by(
        &self,
        release: &Release,
        profile: &Profile,
    ) -> Result<Arc<Reading>, Arc<Refusal>> {
        self.readings
            .get(&(profile.clone(), release.behaves_as), || {
                let (mut manifests, mut skipped) = (Vec::new(), Vec::new());
                for source in &self.files {
                    let parsed = match self.render(source, release, profile) {
                        Ok(parsed) => parsed,
                        Err(refusal)
                            if refusal.in_template
                                && release.does(Behaviour::SkipsBrokenTemplates) =>
                        {
                            skipped.push(refusal);
                            continue;
                        }
                        Err(refusal) => return Err(Arc::new(refusal)),
                    };
                    let not_json = parsed.file.content.json_fault.as_ref();
                    let not_json =
                        not_json.filter(|_| !release.does(Behaviour::TriesYamlAfterJson));
                    let read =
                        not_json
                            .map_or(parsed.manifests.as_ref(), Err)
                            .map_err(|fault| Refusal {
                                location: parsed.file.location(fault.offset),
                                cause: fault.cause.clone(),
                                in_template: false,
                                is_past_limit: fault.is_past_limit,
                            })?;
                    manifests.extend_from_slice(read);
                }
                Ok(Arc::new(Reading::new(manifests, skipped)))
            })
    }

    /// As its own operator reads it.
    pub fn read(&self, profile: &Profile) -> Result<Arc<Reading>> {
        self.read_by(&self.release, profile)
            .map_err(|refusal| refusal.error())
    }

    /// The profiles that any manifest outside the templates includes.
    pub fn named_profiles(&self) -> BTreeSet<&str> {
        plain_manifests(&self.files)
            .flat_map(|manifest| &manifest.steering.profiles)
            .map(String::as_str)
            .collect()
    }

    /// Returns the capabilities that any manifest outside the templates needs.
    pub fn named_capabilities(&self) -> Capabilities {
        let named =
            plain_manifests(&self.files).flat_map(|manifest| &manifest.steering.capabilities);
        named.cloned().collect()
    }

    /// The gates that manifests outside the templates depend on or list.
    pub fn named_gates(&self) -> BTreeSet<&str> {
        let required = plain_manifests(&self.files)
            .flat_map(|manifest| manifest.steering.gates().map(|(gate, _)| gate));
        required
            .chain(self.listed_gates().iter().map(|gate| &**gate))
            .collect()
    }

    /// The gates, on or off, in the payload's FeatureGate listings.
    pub fn listed_gates(&self) -> &BTreeSet<Gate> {
        let entries = plain_manifests(&self.files).flat_map(|manifest| manifest.gate_listing());
        let gates = entries.flat_map(|entry| {
            entry["enabled"]
                .items()
                .iter()
                .chain(entry["disabled"].items())
        });
        self.listed_gates
            .get_or_init(|| gates.map(|gate| gate["name"].text().into()).collect())
    }

    fn render(
        &self,
        source: &Source,
        release: &Release,
        profile: &Profile,
    ) -> Result<Arc<Parsed>, Refusal> {
        let (file, renderings) = match source {
            Source::Plain(parsed) => return Ok(parsed.clone()),
            Source::Template(file, renderings) => (file, renderings),
        };
        let fields = Fields {
            profile,
            images: release
                .does(Behaviour::TemplatesHaveImages)
                .then_some(&self.images),
        };
        let rendering = template::render(&file.content.text, &fields).map_err(|failure| {
            let lines_before = file
                .content
                .text
                .split_inclusive('\n')
                .take(failure.line.saturating_sub(1));
            let location = file.location(lines_before.map(str::len).sum());
            Refusal {
                location,
                cause: failure.cause,
                in_template: !failure.past_limit,
                is_past_limit: failure.past_limit,
            }
        })?;
        let text = rendering.text;
        Ok(renderings.get(&text, || {
            let content = Arc::new(ManifestText::parse(text.clone().into_bytes()));
            Parsed::new(Arc::new(File {
                is_own: true,
                source_map: rendering.source_map,
                ..File::new(file.name.clone(), file.path.clone(), content)
            }))
        }))
    }
}

pub(super) fn plain_manifests(files: &[Source]) -> impl Iterator<Item = &Arc<Manifest>> {
    let parsed = files.iter().filter_map(|source| {
        if let Source::Plain(parsed) = source {
            Some(parsed)
        } else {
            None
        }
    });
    parsed.flat_map(|parsed| parsed.manifests.iter().flatten())
}
