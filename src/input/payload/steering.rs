//! The annotations that steer the operator, read once for every release.

use crate::common::release::{Behaviour, Capabilities, Release};
use crate::common::yaml::{Entry, Value};

pub mod annotation {
    pub const CAPABILITY: &str = "capability.openshift.io/name";
    pub const INCLUDE: &str = "include.release.openshift.io/";
    pub const EXCLUDE: &str = "exclude.release.openshift.io/";
    pub const FEATURE_SET: &str = "release.openshift.io/feature-set";
    pub const FEATURE_GATE: &str = "release.openshift.io/feature-gate";
    pub const MAJOR_VERSION: &str = "release.openshift.io/major-version";
    pub const CREATE_ONLY: &str = "release.openshift.io/create-only";
    pub const DELETE: &str = "release.openshift.io/delete";
    pub const INJECT_CA_BUNDLE: &str = "service.beta.openshift.io/inject-cabundle";

    /// The keys that steer the operator, apart from those that end in a profile or an exclusion.
    pub const FIXED_STEERING_KEYS: [&str; 6] = [
        CAPABILITY,
        FEATURE_SET,
        FEATURE_GATE,
        MAJOR_VERSION,
        CREATE_ONLY,
        DELETE,
    ];

    /// Whether a key only tells the operator what to do, and means nothing on a cluster.
    pub fn steers(key: &str) -> bool {
        key.starts_with(INCLUDE) || key.starts_with(EXCLUDE) || FIXED_STEERING_KEYS.contains(&key)
    }
}

/// What one release sees of a manifest's annotations.
pub enum Annotations<'a> {
    Readable,
    Absent,
    /// This value is not a string, which hides them all.
    HiddenBy(&'a Entry),
}

#[derive(Clone)]
pub struct Steering {
    annotations: Value,
    /// The names after the two prefixes whose value is exactly `"true"`.
    pub profiles: Vec<String>,
    pub exclusions: Vec<String>,
    pub capabilities: Capabilities,
    pub feature_set: Option<String>,
    pub feature_gate: Option<String>,
    pub major_version: Option<String>,
    is_tombstone: bool,
    has_only_strings: bool,
}

impl Steering {
    pub fn of(object: &Value) -> Self {
        let annotations = object.at("metadata.annotations").clone();
        let switched_on = |prefix: &str| {
            let entries = annotations
                .entries()
                .iter()
                .filter(|entry| entry.value.text() == "true");
            entries
                .filter_map(|entry| entry.key.strip_prefix(prefix).map(String::from))
                .collect()
        };
        let names = annotations[annotation::CAPABILITY]
            .non_empty_text()
            .into_iter()
            .flat_map(|text| text.split('+'));
        let text = |key: &str| annotations.get(key).map(|value| value.text().into());
        Self {
            profiles: switched_on(annotation::INCLUDE),
            exclusions: switched_on(annotation::EXCLUDE),
            capabilities: names.map(Into::into).collect(),
            feature_set: text(annotation::FEATURE_SET),
            feature_gate: text(annotation::FEATURE_GATE),
            major_version: text(annotation::MAJOR_VERSION),
            is_tombstone: annotations.get(annotation::DELETE).is_some(),
            has_only_strings: annotations
                .entries()
                .iter()
                .all(|entry| entry.value.as_str().is_some()),
            annotations,
        }
    }

    pub fn seen_by(&self, release: &Release) -> Annotations<'_> {
        let null_is_empty = release.does(Behaviour::NullAnnotationIsEmpty);
        let hides = |entry: &&Entry| {
            entry.value.as_str().is_none() && !(null_is_empty && entry.value.is_null())
        };
        match self
            .entries()
            .iter()
            .take_while(|_| !self.has_only_strings)
            .find(hides)
        {
            Some(entry) => Annotations::HiddenBy(entry),
            None if self.annotations.is_map() => Annotations::Readable,
            None => Annotations::Absent,
        }
    }

    pub fn entries(&self) -> &[Entry] {
        self.annotations.entries()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.annotations.get(key).map(Value::text)
    }

    /// Each `feature-gate` entry: the gate, and whether it must be on.
    pub fn gates(&self) -> impl Iterator<Item = (&str, bool)> {
        let entries = self
            .feature_gate
            .as_deref()
            .unwrap_or_default()
            .split(',')
            .map(str::trim);
        entries.filter(|entry| !entry.is_empty()).map(|entry| {
            entry
                .strip_prefix('-')
                .map_or((entry, true), |g| (g, false))
        })
    }

    pub fn is_tombstone(&self) -> bool {
        self.is_tombstone
    }

    pub fn is_create_only(&self) -> bool {
        self.get(annotation::CREATE_ONLY)
            .is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }
}
