//! Why a capability is turned on or not, why a resource is applied or not, and what a rule means.

mod capability;
mod resource;

use super::{GainReport, Head, Journey};
use crate::analysis::diff::ResourceChange;
use crate::analysis::lint::Finding;
use crate::analysis::lint::Rule;
use crate::common::Place;
use crate::common::release::{Capabilities, Release};
use crate::common::resource::ResourceId;
use crate::common::{Error, Result, words};
use crate::input::cluster::Description;
use crate::model::cvo::{Cause, Hop};
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::Arc;

#[derive(Serialize, JsonSchema)]
pub struct ExplainReport {
    #[serde(flatten)]
    pub head: Head,
    /// The steps of the reasoning, in words.
    pub points: Vec<Point>,
    pub rules: Vec<&'static Rule>,
    /// For a capability that is turned on.
    pub gain: Option<GainReport>,
    /// For a capability that is turned on by a bug.
    pub findings: Vec<Finding>,
    /// For a resource: each manifest that defines it.
    pub manifests: Vec<ManifestFate>,
    /// For a resource that the update changes.
    pub change: Option<ResourceChange>,
}

#[derive(Serialize, JsonSchema)]
pub struct Point {
    pub label: &'static str,
    pub text: String,
}

#[derive(Serialize, JsonSchema)]
pub struct ManifestFate {
    /// The payload's version.
    pub payload: String,
    pub outcome: Treatment,
    /// Of what decides, with the reason as its label.
    #[serde(flatten)]
    pub place: Place,
}

/// Where several manifests define a resource, the first of these speaks for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Treatment {
    Applied,
    Tombstone,
    Skipped,
    Dropped,
}

impl Treatment {
    pub fn name(self) -> &'static str {
        ["applied", "tombstone", "skipped", "dropped"][self as usize]
    }
}

impl ExplainReport {
    fn new(head: Head) -> Self {
        Self {
            head,
            points: Vec::new(),
            rules: Vec::new(),
            gain: None,
            findings: Vec::new(),
            manifests: Vec::new(),
            change: None,
        }
    }

    fn point(&mut self, label: &'static str, text: impl Into<String>) {
        self.points.push(Point {
            label,
            text: text.into(),
        });
    }
}

/// The answer for a rule's name, or for `rules`, which needs no payload.
pub fn rule(subject: &str) -> Option<ExplainReport> {
    let (verdict, rules) = match Rule::named(subject) {
        Some(rule) => (format!("{}: {}", rule.name, rule.summary), vec![rule]),
        None if subject.eq_ignore_ascii_case("rules") => (
            words::count(Rule::all().count(), "rule"),
            Rule::all().collect(),
        ),
        None => return None,
    };
    Some(ExplainReport {
        rules,
        ..ExplainReport::new(Head::new("explain", verdict, &[], None))
    })
}

/// The answer for a cause of a gain. All else needs a payload.
pub fn without_payload(subject: &str) -> Result<ExplainReport> {
    if let Ok(cause) = words::choose(subject, &Cause::ALL, "") {
        let verdict = format!("{cause}: {}; that is {}", cause.meaning(), cause.verdict());
        return Ok(ExplainReport::new(Head::new("explain", verdict, &[], None)));
    }
    let capabilities = Release::newest().capabilities;
    if subject.contains('/')
        || capabilities
            .iter()
            .any(|name| name.eq_ignore_ascii_case(subject))
    {
        let command = format!(
            "run `cvosim explain {} FROM TO`",
            words::shell_word(subject)
        );
        return Err(
            Error::new(format!("`{subject}` can be explained only for a payload")).help(command),
        );
    }
    Err(unknown(subject, &capabilities, Vec::new())
        .help("a capability or a resource also needs a payload"))
}

pub fn in_payloads(
    subject: &str,
    hops: &[Arc<Hop>],
    description: &Description,
) -> Result<ExplainReport> {
    let journey = Journey::new(hops, description)?;
    let states = journey.states();
    let manifests = || {
        states
            .iter()
            .flat_map(|state| &state.loaded.reading.manifests)
    };
    let known = journey
        .payloads()
        .into_iter()
        .flat_map(|payload| &payload.release.capabilities);
    let capabilities: Capabilities = known
        .chain(manifests().flat_map(|manifest| &manifest.steering.capabilities))
        .cloned()
        .collect();
    if let Ok(name) = words::choose(subject, &Vec::from_iter(&capabilities), "") {
        return capability::explain(name, journey, description);
    }
    if !subject.contains('/') && !manifests().any(|manifest| manifest.id.answers_to(subject)) {
        return Err(unknown(
            subject,
            &capabilities,
            manifests()
                .map(|manifest| manifest.id.name.to_string())
                .collect(),
        ));
    }
    Ok(resource::explain(
        &ResourceId::resolve(subject, manifests().map(|manifest| &manifest.id))?,
        &journey,
    ))
}

fn unknown(subject: &str, capabilities: &Capabilities, resource_names: Vec<String>) -> Error {
    let names = capabilities
        .iter()
        .map(|name| &**name)
        .chain(Rule::all().map(|rule| rule.name));
    let hint = words::did_you_mean(subject, names)
        .or_else(|| words::did_you_mean(subject, resource_names));
    let error = Error::new(format!(
        "`{subject}` is not a capability, a resource or a rule"
    ));
    error.help(hint.unwrap_or_else(|| {
        "`cvosim explain rules` lists the rules; a resource is written like clusteroperator/dns"
            .into()
    }))
}
