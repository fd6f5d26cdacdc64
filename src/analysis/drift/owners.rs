//! Second-level operators, described as data.

use super::RevertTrigger;
use crate::common::Result;
use crate::common::resource::ResourceId;
use crate::common::yaml::{Value, versioned};
use crate::model::cvo::merge::is_body_key;
use schemars::JsonSchema;
use semver::Version;
use serde::Deserialize;
use std::path::PathBuf;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Owners {
    #[serde(rename = "version", deserialize_with = "versioned::checked_version")]
    _version: u32,
    #[serde(deserialize_with = "versioned::or_empty")]
    owners: Vec<Owner>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Owner {
    pub operator: String,
    /// The first release that this entry describes.
    #[schemars(with = "Option<String>")]
    since: Option<Version>,
    /// The first release that it no longer does.
    #[schemars(with = "Option<String>")]
    before: Option<Version>,
    merge: Strategy,
    /// The kinds whose edits start a sync.
    #[serde(default)]
    watches: Vec<String>,
    /// How often it syncs without an event, in words.
    resync: Option<String>,
    /// The names of fields that keep their live value.
    #[serde(default)]
    keeps: Vec<String>,
    /// The names of fields that `objects` leaves out, and whose edits are not reported.
    #[serde(default)]
    unjudged: Vec<String>,
    pub objects: Vec<Value>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Strategy {
    /// Each top-level field, such as `spec` or `webhooks`, is replaced whole.
    Replace,
    /// The fields that the operator sets win, and the others keep their live value.
    Overlay,
}

impl Owners {
    /// The entries for one release: those of the user's files, which win, and then the built-in ones.
    pub fn read(files: &[PathBuf], version: &Version) -> Result<Vec<Owner>> {
        let mut all = files
            .iter()
            .map(|file| versioned::read(file))
            .collect::<Result<Vec<Self>>>()?;
        all.push(versioned::parse(
            include_str!("owners.yaml"),
            "built-in owners",
        )?);
        let version = Version::new(version.major, version.minor, version.patch);
        let applies = |owner: &Owner| {
            owner.since.as_ref().is_none_or(|since| *since <= version)
                && owner.before.as_ref().is_none_or(|end| version < *end)
        };
        Ok(all
            .into_iter()
            .flat_map(|file| file.owners)
            .filter(applies)
            .collect())
    }
}

impl Owner {
    /// What the operator wants, with the live values of what is not judged.
    pub fn wanted(&self, object: &Value, live: &Value) -> Value {
        carry(object, live, &|key, _| {
            self.unjudged.iter().any(|name| name == key)
        })
    }

    pub fn merge(&self, wanted: &Value, live: &Value) -> Value {
        let is_overlay = matches!(self.merge, Strategy::Overlay);
        let body = carry(wanted, live, &|key, wanted| {
            self.keeps.iter().any(|name| name == key) || (is_overlay && wanted.is_null())
        });
        let metadata = carry(&wanted["metadata"], &live["metadata"], &|_, wanted| {
            wanted.is_null()
        });
        let entries = body
            .entries()
            .iter()
            .filter(|entry| is_body_key(&entry.key));
        entries.fold(live.with("metadata", metadata), |merged, entry| {
            merged.with(&entry.key, entry.value.clone())
        })
    }

    pub fn how_soon(&self, id: &ResourceId) -> (RevertTrigger, String) {
        if self.watches.iter().any(|kind| id.has_kind(kind)) {
            return (
                RevertTrigger::Watch,
                "within seconds, since it watches this object".into(),
            );
        }
        let latest = self
            .resync
            .as_ref()
            .map(|resync| format!(", or its resync every {resync}"));
        (
            RevertTrigger::UnrelatedSync,
            format!(
                "only at an unrelated sync{}, since this object is not watched",
                latest.unwrap_or_default()
            ),
        )
    }
}

/// `wanted` with the live value of each field that `takes_live` picks. List items are paired by name.
fn carry(wanted: &Value, live: &Value, takes_live: &dyn Fn(&str, &Value) -> bool) -> Value {
    if wanted.is_list() {
        return Value::list(
            wanted
                .items()
                .iter()
                .map(|item| carry(item, live.find("name", item["name"].text()), takes_live)),
        );
    }
    live.entries()
        .iter()
        .filter(|_| wanted.is_map())
        .fold(wanted.clone(), |result, entry| {
            let own = &wanted[&entry.key];
            let value = if takes_live(&entry.key, own) {
                entry.value.clone()
            } else {
                carry(own, &entry.value, takes_live)
            };
            result.with(&entry.key, value)
        })
}
