//! The format of a scenario. Paths in it are relative to its folder.

use crate::analysis::diff::Change;
use crate::analysis::drift::Fate;
use crate::analysis::lint::Level;
use crate::analysis::lint::policy::RuleName;
use crate::common::yaml::versioned::{self, AnyCase, ShortOr};
use crate::common::{Error, Result, limits, words};
use crate::input::cluster::Flags;
use crate::model::cvo::Cause;
use crate::model::olm::Phase;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Scenario {
    #[serde(rename = "version", deserialize_with = "versioned::checked_version")]
    _version: u32,
    /// For the reader.
    #[serde(rename = "description")]
    _description: Option<String>,
    /// The path of an update, in any form. A single payload is updated to itself.
    #[serde(default, deserialize_with = "versioned::or_empty")]
    pub payloads: Vec<String>,
    /// Operators' folders to put on the last payload, by tag.
    #[serde(default, deserialize_with = "versioned::or_empty")]
    pub overlays: BTreeMap<String, PathBuf>,
    /// A configuration file. None is read unless it is named.
    pub config: Option<PathBuf>,
    #[serde(default, deserialize_with = "versioned::or_empty")]
    pub cluster: Flags,
    /// Each combination of these is a cluster, on top of `cluster`.
    #[serde(default, deserialize_with = "versioned::or_empty")]
    matrix: Matrix,
    /// Dumps of live objects, for `expect.drifts`.
    #[serde(default, deserialize_with = "versioned::or_empty")]
    pub live: Vec<PathBuf>,
    /// Files that describe second-level operators.
    #[serde(default, deserialize_with = "versioned::or_empty")]
    pub owners: Vec<PathBuf>,
    /// An OLM bundle, in place of payloads.
    pub bundle: Option<PathBuf>,
    /// The release that the bundle is installed on.
    pub release: Option<String>,
    /// Where the webhook servers read their certificate.
    pub cert_dir: Option<String>,
    #[serde(default, deserialize_with = "versioned::or_empty")]
    pub expect: Expect,
    /// Compare the report with the `.snap` file beside this one.
    #[serde(default)]
    pub snapshot: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Matrix {
    baseline: Vec<String>,
    enable: Vec<Vec<String>>,
    profile: Vec<String>,
    feature_set: Vec<String>,
}

/// What must hold for every cluster of the scenario.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Expect {
    /// Exactly the capabilities that are gained unasked: by the cluster, or by any if its capabilities are not given.
    #[serde(deserialize_with = "versioned::present")]
    pub gained: Option<Vec<ShortOr<ExpectedGain>>>,
    /// Each of these must match a finding.
    pub findings: Vec<ShortOr<ExpectedFinding>>,
    /// None of these may.
    pub no_findings: Vec<ShortOr<ExpectedFinding>>,
    /// What the update does to a resource.
    pub resources: BTreeMap<String, AnyCase<Change>>,
    /// In each list, a resource precedes the next in the last update.
    pub order: Vec<Vec<String>>,
    /// Exactly the edits in `live`.
    #[serde(deserialize_with = "versioned::present")]
    pub drifts: Option<Vec<ExpectedDrift>>,
    /// The bundle's.
    pub phase: Option<AnyCase<Phase>>,
    /// By the webhook's name.
    pub reachable: BTreeMap<String, bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectedGain {
    pub capability: String,
    pub cause: Option<AnyCase<Cause>>,
}

impl versioned::Short for ExpectedGain {
    const KEY: &str = "capability";
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectedFinding {
    pub rule: Option<RuleName>,
    pub resource: Option<String>,
    pub level: Option<AnyCase<Level>>,
}

impl versioned::Short for ExpectedFinding {
    const KEY: &str = "rule";
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectedDrift {
    pub resource: String,
    /// As `cvosim drift` prints it. Without it, any.
    pub path: Option<String>,
    pub outcome: AnyCase<Fate>,
    pub trigger: Option<AnyCase<crate::analysis::drift::RevertTrigger>>,
}

impl Scenario {
    /// Refuses a scenario that could not fail, or whose expectations would go unchecked.
    pub fn check(&self) -> Result<()> {
        let expect = &self.expect;
        let of_update =
            expect.gained.is_some() || !expect.resources.is_empty() || !expect.order.is_empty();
        let of_any = !expect.findings.is_empty()
            || !expect.no_findings.is_empty()
            || !expect.reachable.is_empty();
        let has_bundle = self.bundle.is_some();
        let problems = [
            (
                self.payloads.is_empty() != has_bundle,
                "give either `payloads` or `bundle`",
            ),
            (
                has_bundle && (of_update || !self.live.is_empty()),
                "`gained`, `resources`, `order` and `live` need `payloads`",
            ),
            (
                !has_bundle && (expect.phase.is_some() || self.release.is_some()),
                "`phase` and `release` need `bundle`",
            ),
            (
                expect.drifts.is_some() && self.live.is_empty(),
                "`drifts` needs `live`",
            ),
            (
                expect.order.iter().any(|list| list.len() < 2),
                "each list in `order` needs two resources or more",
            ),
            (
                !(of_update
                    || of_any
                    || expect.drifts.is_some()
                    || expect.phase.is_some()
                    || self.snapshot),
                "it checks nothing: add `expect` or `snapshot: true`",
            ),
        ];
        problems
            .iter()
            .find(|(found, _)| *found)
            .map_or(Ok(()), |(_, problem)| Err(Error::new(*problem)))
    }

    /// Each cluster, with what tells it from the others.
    pub fn clusters(&self) -> Result<Vec<(String, Flags)>> {
        let Matrix {
            baseline,
            enable,
            profile,
            feature_set,
        } = &self.matrix;
        let sizes = [
            baseline.len(),
            enable.len(),
            profile.len(),
            feature_set.len(),
        ]
        .map(|size| size.max(1) as u64);
        limits::MATRIX.check(sizes.into_iter().fold(1, u64::saturating_mul), "matrix")?;
        let mut clusters = vec![(Vec::new(), self.cluster.clone())];
        vary(
            &mut clusters,
            baseline,
            |flags| &mut flags.baseline,
            |name| format!("baseline={name}"),
        );
        vary(
            &mut clusters,
            enable,
            |flags| &mut flags.enable,
            |names| format!("enable=[{}]", names.join(",")),
        );
        vary(
            &mut clusters,
            profile,
            |flags| &mut flags.profile,
            |name| format!("profile={name}"),
        );
        vary(
            &mut clusters,
            feature_set,
            |flags| &mut flags.feature_set,
            |name| format!("featureSet={name}"),
        );
        Ok(clusters
            .into_iter()
            .map(|(labels, flags)| (words::joined(labels, " "), flags))
            .collect())
    }
}

fn vary<T: Clone>(
    clusters: &mut Vec<(Vec<String>, Flags)>,
    values: &[T],
    field: fn(&mut Flags) -> &mut Option<T>,
    label: fn(&T) -> String,
) {
    let with = |(mut labels, mut flags): (Vec<String>, Flags), value: &T| {
        labels.push(label(value));
        *field(&mut flags) = Some(value.clone());
        (labels, flags)
    };
    if !values.is_empty() {
        *clusters = clusters
            .iter()
            .flat_map(|cluster| values.iter().map(move |value| with(cluster.clone(), value)))
            .collect();
    }
}
