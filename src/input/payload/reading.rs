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

/// This is a file with its manifests, or with the reason why it has none.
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

    fn read_by(&self, release: &Release) -> Result<&[Arc<Manifest>], Refusal> {
        let fault = match (&self.file.content.json_fault, &self.manifests) {
            (Some(fault), _) if !release.does(Behaviour::TriesYamlAfterJson) => fault,
            (_, Err(fault)) => fault,
            (_, Ok(manifests)) => return Ok(manifests),
        };
        Err(Refusal {
            location: self.file.location(fault.offset),
            cause: fault.cause.clone(),
            in_template: false,
            is_past_limit: fault.is_past_limit,
        })
    }
}

/// A source is one of a payload's files, before any operator reads it.
pub(super) enum Source {
    Plain(Arc<Parsed>),
    /// A template is parsed once for each text that it renders to.
    Template(Arc<File>, Memo<String, Arc<Parsed>>),
}

/// A refusal says why an operator does not read a file.
pub struct Refusal {
    pub location: Location,
    pub cause: String,
    pub in_template: bool,
    /// This tool gave up, where the operator might not.
    pub is_past_limit: bool,
}

impl Refusal {
    fn of_template(file: &Arc<File>, failure: template::Failure) -> Self {
        let lines = file.content.text.split_inclusive('\n');
        let line_start = lines
            .take(failure.line.saturating_sub(1))
            .map(str::len)
            .sum();
        Self {
            location: file.location(line_start),
            cause: failure.cause,
            in_template: !failure.past_limit,
            is_past_limit: failure.past_limit,
        }
    }

    /// Returns the error for a payload that its own operator refuses.
    pub fn error(&self) -> Error {
        let error = Error::at(self.location.place(), self.cause.as_str());
        if self.is_past_limit {
            return error.of_sort(Failure::PastLimit);
        }
        error.help("the operator refuses the whole payload for one bad file, even a file that the cluster leaves out")
    }
}

/// A reading is all the manifests that one operator finds in a payload, for one profile.
pub struct Reading {
    /// These are in the order in which the operator reads them.
    pub manifests: Vec<Arc<Manifest>>,
    /// For each manifest, this says whether no other has its id.
    pub unique: Vec<bool>,
    /// These templates failed, and the operator goes on without them.
    pub skipped: Vec<Refusal>,
    positions: HashMap<ResourceId, Vec<usize>>,
    /// The id of each CRD, by the group and then the kind that it defines.
    definitions: HashMap<String, HashMap<String, ResourceId>>,
}

impl Reading {
    /// Returns the indexes of the manifests that have an id.
    pub fn positions(&self, id: &ResourceId) -> &[usize] {
        self.positions.get(id).map_or(&[], Vec::as_slice)
    }

    /// Returns the manifests that have an id, in reading order.
    pub fn with_id(&self, id: &ResourceId) -> impl Iterator<Item = &Arc<Manifest>> + use<'_> {
        self.positions(id)
            .iter()
            .map(|&position| &self.manifests[position])
    }

    /// Returns the id of the payload's CRD that defines a resource's kind.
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
                let group = manifest.object.at("spec.group").text().into();
                let kind = manifest.object.at("spec.names.kind").text().into();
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
    /// Reads the payload as the operator of any release does.
    pub fn read_by(
        &self,
        release: &Release,
        profile: &Profile,
    ) -> Result<Arc<Reading>, Arc<Refusal>> {
        let key = (profile.clone(), release.behaves_as);
        self.readings.get(&key, || {
            self.read_files(release, profile)
                .map(Arc::new)
                .map_err(Arc::new)
        })
    }

    fn read_files(&self, release: &Release, profile: &Profile) -> Result<Reading, Refusal> {
        let skips_templates = release.does(Behaviour::SkipsBrokenTemplates);
        let mut manifests = Vec::new();
        let mut skipped = Vec::new();
        for source in &self.files {
            match self.render(source, release, profile) {
                Ok(parsed) => manifests.extend_from_slice(parsed.read_by(release)?),
                Err(refusal) if refusal.in_template && skips_templates => skipped.push(refusal),
                Err(refusal) => return Err(refusal),
            }
        }
        Ok(Reading::new(manifests, skipped))
    }

    /// Reads the payload as its own operator does.
    pub fn read(&self, profile: &Profile) -> Result<Arc<Reading>> {
        self.read_by(&self.release, profile)
            .map_err(|refusal| refusal.error())
    }

    /// Returns the profiles that any manifest outside the templates includes.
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

    /// Returns the gates that manifests outside the templates depend on or list.
    pub fn named_gates(&self) -> BTreeSet<&str> {
        let required = plain_manifests(&self.files)
            .flat_map(|manifest| manifest.steering.gates().map(|(gate, _)| gate));
        required
            .chain(self.listed_gates().iter().map(|gate| &**gate))
            .collect()
    }

    /// Returns the gates, on or off, in the payload's FeatureGate listings.
    pub fn listed_gates(&self) -> &BTreeSet<Gate> {
        self.listed_gates.get_or_init(|| {
            let mut gates = BTreeSet::new();
            for entry in plain_manifests(&self.files).flat_map(|manifest| manifest.gate_listing()) {
                for gate in entry["enabled"]
                    .items()
                    .iter()
                    .chain(entry["disabled"].items())
                {
                    gates.insert(gate["name"].text().into());
                }
            }
            gates
        })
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
        let rendering = template::render(&file.content.text, &fields);
        let rendering = rendering.map_err(|failure| Refusal::of_template(file, failure))?;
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
    let parsed = files.iter().filter_map(|source| match source {
        Source::Plain(parsed) => Some(parsed),
        Source::Template(..) => None,
    });
    parsed.flat_map(|parsed| parsed.manifests.iter().flatten())
}
