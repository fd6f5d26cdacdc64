//! The changes that need a person.

use super::{Edit, FieldChange};
use crate::common::resource::kind;
use crate::common::words;
use crate::common::yaml::{Segment, Value};
use crate::input::payload::{Manifest, object};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// A rule's grants are the product of its lists, so they need a bound.
const MOST_GRANTS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    CrdRemoval,
    WiderRbac,
    NewRbac,
    Credentials,
    NewJob,
}

impl Topic {
    pub fn title(self) -> &'static str {
        match self {
            Self::CrdRemoval => "CRD versions or fields removed",
            Self::WiderRbac => "Wider RBAC",
            Self::NewRbac => "New role bindings",
            Self::Credentials => "CredentialsRequests",
            Self::NewJob => "New Jobs",
        }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Concern {
    pub topic: Topic,
    pub detail: String,
    /// It leads its topic's list.
    #[serde(skip)]
    pub is_grave: bool,
}

const ALL_RIGHTS: &str = "cluster-admin";

pub fn find(old: Option<&Manifest>, new: &Manifest, fields: &[FieldChange]) -> Vec<Concern> {
    let found = match (old, (new.id.group.as_str(), new.id.kind.as_str())) {
        (Some(_), kind::CRD) => removals(fields).map(|detail| (Topic::CrdRemoval, detail)),
        (Some(old), kind::ROLE | kind::CLUSTER_ROLE) => {
            new_grants(old, new).map(|detail| (Topic::WiderRbac, detail))
        }
        (_, kind::ROLE_BINDING | kind::CLUSTER_ROLE_BINDING) => new_subjects(old, new),
        (_, kind::CREDENTIALS_REQUEST) => {
            let provider = new
                .object
                .at("spec.providerSpec.kind")
                .text()
                .trim_end_matches("ProviderSpec");
            let is_changed = fields.iter().any(|field| field.path.is_under("spec"));
            let what = if old.is_none() {
                Some("new")
            } else {
                is_changed.then_some("changed")
            };
            what.map(|what| {
                (
                    Topic::Credentials,
                    if provider.is_empty() {
                        what.into()
                    } else {
                        format!("{what}, for {provider}")
                    },
                )
            })
        }
        (None, kind::JOB) => Some((Topic::NewJob, "runs once, as a barrier".into())),
        (None, kind::CRON_JOB) => Some((
            Topic::NewJob,
            format!("runs at {}", new.object.at("spec.schedule")),
        )),
        _ => None,
    };
    let is_grave =
        object::bound_role(&new.id, &new.object).is_some_and(|role| role.id.name == ALL_RIGHTS);
    found
        .into_iter()
        .map(|(topic, detail)| Concern {
            topic,
            detail,
            is_grave,
        })
        .collect()
}

fn removals(fields: &[FieldChange]) -> Option<String> {
    let describe = |field: &FieldChange| match field.path.0.as_slice() {
        [_, _, Segment::Item { value, .. }] if field.change == Edit::Removed => {
            Some(format!("version {value}"))
        }
        [_, _, Segment::Item { value, .. }, Segment::Key(key)]
            if key == "served" && field.before.as_ref()?.is_true() =>
        {
            Some(format!("serving of {value}"))
        }
        [_, _, Segment::Item { value, .. }, schema @ ..] if field.change == Edit::Removed => {
            let (mut names, mut takes_name, mut ends_in_name) = (Vec::new(), false, false);
            for step in schema {
                let Segment::Key(key) = step else { return None };
                (ends_in_name, takes_name) = (takes_name, !takes_name && key == "properties");
                names.extend(ends_in_name.then_some(key));
            }
            let all = if takes_name { ".*" } else { "" };
            (ends_in_name || takes_name)
                .then(|| format!("{value} {}{all}", words::joined(names, ".")))
        }
        _ => None,
    };
    let removed: Vec<String> = fields
        .iter()
        .filter(|field| field.path.is_under("spec.versions"))
        .filter_map(describe)
        .collect();
    (!removed.is_empty()).then(|| format!("loses {}", words::all_of(removed)))
}

fn new_grants(old: &Manifest, new: &Manifest) -> Option<String> {
    let lists = |list: &Value, wanted: &str| list.texts().any(|item| item == wanted || item == "*");
    let mut gained: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for rule in new.object["rules"]
        .items()
        .iter()
        .filter(|rule| !old.object["rules"].items().contains(rule))
    {
        let names = &rule["resourceNames"];
        let reaches = |old: &&Value| {
            old["resourceNames"].is_empty()
                || (!names.is_empty() && names.texts().all(|n| lists(&old["resourceNames"], n)))
        };
        let resources = rule["apiGroups"].texts().flat_map(|group| {
            rule["resources"]
                .texts()
                .map(move |name| (Some(group), name))
        });
        let targets = resources.chain(rule["nonResourceURLs"].texts().map(|url| (None, url)));
        let grants =
            targets.flat_map(|target| rule["verbs"].texts().map(move |verb| (target, verb)));
        if grants.clone().nth(MOST_GRANTS).is_some() {
            return Some("has a new rule that is too large to compare".into());
        }
        for ((group, name), verb) in grants {
            let had = old.object["rules"]
                .items()
                .iter()
                .filter(reaches)
                .any(|old| {
                    lists(&old["verbs"], verb)
                        && group.map_or_else(
                            || lists(&old["nonResourceURLs"], name),
                            |g| lists(&old["apiGroups"], g) && lists(&old["resources"], name),
                        )
                });
            if !had {
                let target = group
                    .filter(|group| !group.is_empty())
                    .map_or(name.into(), |group| format!("{name}.{group}"));
                gained.entry(target).or_default().insert(verb);
            }
        }
    }
    let grants = gained
        .iter()
        .map(|(target, verbs)| format!("{} {target}", words::joined(verbs, "/")));
    (!gained.is_empty()).then(|| format!("may now {}", words::all_of(grants)))
}

fn new_subjects(old: Option<&Manifest>, new: &Manifest) -> Option<(Topic, String)> {
    let subjects = |binding: &Manifest| -> BTreeSet<String> {
        let name = |subject: &Value| match subject["kind"].text() {
            "ServiceAccount" => format!(
                "{}/{}",
                subject["namespace"]
                    .non_empty_text()
                    .unwrap_or(&binding.id.namespace),
                subject["name"]
            ),
            kind => format!("{} {}", kind.to_lowercase(), subject["name"]),
        };
        binding.object["subjects"]
            .items()
            .iter()
            .map(name)
            .collect()
    };
    let role =
        |binding: &Manifest| object::bound_role(&binding.id, &binding.object).map(|role| role.id);
    let had = old
        .filter(|old| role(old) == role(new))
        .map(subjects)
        .unwrap_or_default();
    let (gained, role) = (&subjects(new) - &had, role(new)?);
    let topic = if old.is_some() || role.name == ALL_RIGHTS {
        Topic::WiderRbac
    } else {
        Topic::NewRbac
    };
    (!gained.is_empty()).then(|| {
        (
            topic,
            format!("grants {} to {}", role.short(), words::all_of(gained)),
        )
    })
}
