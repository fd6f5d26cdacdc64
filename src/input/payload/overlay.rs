//! Puts one operator's manifests into a payload, as `oc adm release new` does.

use super::Position;
use super::metadata::{self, Metadata};
use crate::common::yaml::{self, Value};
use crate::common::{Error, Result, files, words};
use crate::input::source::{self, Contents, NamedBytes};
use regex_lite::{Captures, Regex};
use std::collections::{BTreeMap, BTreeSet};

/// The image that a release is built on. Its files stay in `manifests/`, under their own names.
const BASE_TAG: &str = "cluster-version-operator";
const BUILD_VERSIONS: &str = "io.openshift.build.versions";

/// Returns what the user should know of the result.
pub fn apply(
    contents: &mut Contents,
    overlays: BTreeMap<String, Vec<NamedBytes>>,
) -> Result<Vec<String>> {
    let Metadata {
        mut version,
        image_stream,
        ..
    } = Metadata::read(contents)?;
    version.build = semver::BuildMetadata::EMPTY;
    let mut warnings = Vec::new();
    let mut overlaid = BTreeSet::new();
    for (tag, mut new) in overlays {
        let references = new
            .iter()
            .position(|file| file.name == source::IMAGE_REFERENCES)
            .map(|at| new.remove(at));
        if new.is_empty() {
            return Err(Error::new(format!(
                "--overlay {tag}: the folder holds no .yaml, .yml or .json file"
            )));
        }
        let mut substitution =
            Substitution::new(&image_stream, references.as_ref(), version.to_string())?;
        if !substitution.images.contains_key(&tag) {
            let hint = words::did_you_mean(&tag, substitution.images.keys())
                .map(|hint| format!("; {hint}"));
            substitution.unknown.insert(format!(
                "the payload has no image `{tag}`{}",
                hint.unwrap_or_default()
            ));
        }
        let prefix = format!("0000_50_{tag}_");
        for file in new.iter_mut().filter(|_| tag != BASE_TAG) {
            if !file.name.starts_with("0000_") {
                file.name.insert_str(0, &prefix);
            }
            // What is not UTF-8 stays as it is, for the reader to refuse.
            if let Ok(text) = str::from_utf8(&file.bytes) {
                file.bytes = substitution.fill(text).into_bytes();
            }
        }
        let positions: BTreeSet<_> = new
            .iter()
            .filter_map(|file| Position::parse(&file.name))
            .collect();
        let folder = if tag == BASE_TAG {
            contents.own.get_or_insert_default()
        } else {
            &mut contents.release
        };
        let is_replaced = |file: &mut NamedBytes| {
            let shares_position =
                Position::parse(&file.name).is_some_and(|position| positions.contains(&position));
            !overlaid.contains(&file.name) && (file.name.starts_with(&prefix) || shares_position)
        };
        let mut vanished: BTreeSet<String> = folder
            .extract_if(.., is_replaced)
            .map(|file| file.name)
            .collect();
        for mut file in new {
            file.name = free_name(&file.name, folder);
            vanished.remove(&file.name);
            overlaid.insert(file.name.clone());
            folder.push(file);
        }
        warnings.extend(
            substitution
                .unknown
                .into_iter()
                .map(|unknown| format!("overlay {tag}: {unknown}")),
        );
        if !vanished.is_empty() {
            warnings.push(format!(
                "overlay {tag}: these files are gone from the payload, though a Dockerfile or another image may \
                 supply them: {}",
                words::all_of(vanished)
            ));
        }
    }
    Ok(warnings)
}

fn free_name(name: &str, taken: &[NamedBytes]) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let mut names = std::iter::once(name.to_owned())
        .chain((2..).map(|number| format!("{stem}_{number}.{extension}")));
    names
        .find(|name| taken.iter().all(|file| file.name != *name))
        .unwrap_or_default()
}

struct Substitution {
    images: BTreeMap<String, String>,
    /// Each placeholder's tag, by the placeholder's repository.
    placeholders: BTreeMap<String, String>,
    image_pattern: Option<Regex>,
    version_pattern: Regex,
    version: String,
    component_versions: BTreeMap<String, String>,
    unknown: BTreeSet<String>,
}

impl Substitution {
    fn new(image_stream: &Value, references: Option<&NamedBytes>, version: String) -> Result<Self> {
        let own = match references {
            Some(file) => yaml::read_stream(&files::decode(&file.bytes, &file.path)?, &file.path)?,
            None => Vec::new(),
        };
        let own = own.first().map(metadata::images).unwrap_or_default();
        let placeholders: BTreeMap<_, _> = own
            .iter()
            .map(|(tag, name)| (repository(name).into(), tag.clone()))
            .collect();
        let compile = |pattern: &str| {
            Regex::new(pattern).map_err(|cause| Error::at(source::IMAGE_REFERENCES, cause))
        };
        let names = words::joined(
            placeholders
                .keys()
                .map(|name: &String| regex_lite::escape(name)),
            "|",
        );
        let pattern =
            format!(r#"(^|\W)({names})(:\w[\w.-]{{0,127}})?(@\w+:[0-9a-fA-F]{{32,}})?([\s"']|$)"#);

        // Later entries win, so the ImageStream's own come first.
        let tags = image_stream
            .at("spec.tags")
            .items()
            .iter()
            .filter(|tag| own.contains_key(tag["name"].text()));
        let lists = [&image_stream["metadata"]]
            .into_iter()
            .chain(tags)
            .map(|at| at["annotations"][BUILD_VERSIONS].text());
        let pairs = lists
            .flat_map(|list| list.split(','))
            .filter_map(|pair| pair.trim().split_once('='));
        Ok(Self {
            images: metadata::images(image_stream),
            image_pattern: (!placeholders.is_empty())
                .then(|| compile(&pattern))
                .transpose()?,
            version_pattern: compile(r"(^|\W)0\.0\.1-snapshot(?:-([a-z0-9-]+))?")?,
            placeholders,
            version,
            component_versions: pairs
                .map(|(name, version)| (name.into(), version.into()))
                .collect(),
            unknown: BTreeSet::new(),
        })
    }

    fn fill(&mut self, text: &str) -> String {
        let image = |found: &Captures<'_>| {
            let tag = self.placeholders.get(&found[2]).map_or("", String::as_str);
            let Some(image) = self.images.get(tag) else {
                self.unknown.insert(format!(
                    "the payload has no image `{tag}`, so its placeholder stays"
                ));
                return found[0].to_owned();
            };
            format!("{}{image}{}", &found[1], &found[5])
        };
        let text = self
            .image_pattern
            .as_ref()
            .map_or(text.into(), |pattern| pattern.replace_all(text, image));
        let version = |found: &Captures<'_>| {
            let name = found.get(2).map(|name| name.as_str());
            let Some(version) = name.map_or(Some(&self.version), |name| {
                self.component_versions.get(name)
            }) else {
                self.unknown.insert(format!(
                    "no version is known for `{}`, so it stays",
                    &found[0][found[1].len()..]
                ));
                return found[0].to_owned();
            };
            format!("{}{version}", &found[1])
        };
        if text.contains("0.0.1-snapshot") {
            self.version_pattern.replace_all(&text, version).into()
        } else {
            text.into()
        }
    }
}

/// A pull spec without its tag or digest.
fn repository(image: &str) -> &str {
    let name = image.split('@').next().unwrap_or(image);
    name.rsplit_once(':')
        .filter(|(_, tag)| !tag.contains('/'))
        .map_or(name, |(repository, _)| repository)
}
