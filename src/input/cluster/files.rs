//! Finds what cluster files say, and tells one cluster from another.

use super::description::Description;
use super::facts::{self, Fact, Witness};
use super::fields::Fields;
use super::objects::{self, ParsedFile};
use crate::common::yaml::Value;
use crate::common::{Error, Result};
use crate::input::source::dump::{self, Input, Position};
use std::collections::BTreeMap;

fn is_wanted(position: Position<'_>) -> bool {
    const GATHERED: [&str; 7] = [
        "cluster-scoped-resources/config.openshift.io/clusterversions",
        "cluster-scoped-resources/config.openshift.io/clusteroperators",
        "cluster-scoped-resources/config.openshift.io/featuregates",
        "cluster-scoped-resources/config.openshift.io/infrastructures",
        "namespaces/openshift-cluster-version/apps/deployments",
        "namespaces/kube-system/core/configmaps.yaml",
        "namespaces/kube-system/core/configmaps/cluster-config-v1",
    ];
    match position {
        Position::Gathered(path) => GATHERED.iter().any(|start| path.starts_with(start)),
        Position::Insights { .. } | Position::Loose => true,
    }
}

fn facts_of(file: &ParsedFile) -> Result<Vec<Fact>> {
    let by_path = if let Position::Insights { kind, .. } = dump::position(&file.inner) {
        Some(kind)
    } else {
        None
    };
    let fields = Fields::new(&file.path, &file.text);
    let read = |object: &Value| {
        facts::read(
            &fields,
            object,
            object["kind"].as_str().or(by_path).unwrap_or_default(),
        )
    };
    file.objects()
        .iter()
        .filter_map(|object| read(object).transpose())
        .collect()
}

/// Each fact with the path of its file inside the input.
fn collect(input: Input<'_>) -> Result<Vec<(String, Fact)>> {
    let files = objects::read_files(input, &is_wanted, &facts_of)?.into_iter();
    Ok(files
        .flat_map(|(inner, facts)| facts.into_iter().map(move |fact| (inner.clone(), fact)))
        .collect())
}

fn collect_some(input: Input<'_>) -> Result<Vec<(String, Fact)>> {
    let facts = collect(input)?;
    if facts.is_empty() {
        return Err(Error::at(
            input,
            "found no ClusterVersion, HostedCluster, FeatureGate or install-config",
        )
        .help("`oc get clusterversion,featuregate -o yaml` gives what is needed"));
    }
    Ok(facts)
}

/// One cluster, from all of the inputs.
pub fn read(inputs: &[Input<'_>]) -> Result<Description> {
    one_cluster(
        inputs
            .iter()
            .map(|&input| collect_some(input))
            .collect::<Result<_>>()?,
    )
}

/// As [`read`], where some of the inputs may say nothing of the cluster.
pub fn read_among(inputs: &[Input<'_>]) -> Result<Description> {
    one_cluster(
        inputs
            .iter()
            .map(|&input| collect(input))
            .collect::<Result<_>>()?,
    )
}

fn one_cluster(facts: Vec<Vec<(String, Fact)>>) -> Result<Description> {
    let facts: Vec<Fact> = facts.into_iter().flatten().map(|(_, fact)| fact).collect();
    let clusters = distinct_clusters(facts.iter());
    if clusters.len() > 1 {
        let error = Error::several(
            format!("the files describe {} clusters; give one", clusters.len()),
            clusters,
        );
        return Err(error.help("`cvosim exposure --fleet` judges many at once"));
    }
    Ok(combine(facts))
}

/// Where each cluster is. Objects are of different clusters if their ids differ, or else what they ask for.
fn distinct_clusters<'a>(facts: impl Iterator<Item = &'a Fact>) -> Vec<String> {
    let mut by_id = BTreeMap::new();
    let mut by_witness: BTreeMap<Witness, BTreeMap<String, String>> = BTreeMap::new();
    for Fact {
        witness,
        place,
        description: said,
    } in facts
    {
        if let Some(id) = &said.cluster_id {
            by_id
                .entry(id.clone())
                .or_insert_with(|| format!("{id}, at {place}"));
        }
        let (base, additional) = (
            said.base.as_ref().map(|g| &g.value),
            said.additional.as_ref().map(|g| &g.value),
        );
        let asks = format!(
            "{:?}",
            (
                base,
                additional,
                said.feature_set.as_ref().map(|given| &given.value)
            )
        );
        by_witness
            .entry(*witness)
            .or_default()
            .entry(asks)
            .or_insert_with(|| format!("at {place}"));
    }
    let mut views = [by_id].into_iter().chain(by_witness.into_values());
    views
        .find(|view| view.len() > 1)
        .map(|view| view.into_values().collect())
        .unwrap_or_default()
}

fn combine(mut facts: Vec<Fact>) -> Description {
    facts.sort_by_key(|fact| std::cmp::Reverse(fact.witness));
    facts
        .into_iter()
        .fold(Description::default(), |weaker, fact| {
            fact.description.or(weaker)
        })
}

/// Many clusters, each with where it is. Objects belong together when a folder or file holds just one cluster.
pub fn read_fleet(input: Input<'_>) -> Result<Vec<(String, Description)>> {
    let mut fleet = Vec::new();
    split(collect_some(input)?, 0, &mut fleet);
    Ok(fleet)
}

fn split(facts: Vec<(String, Fact)>, depth: usize, fleet: &mut Vec<(String, Description)>) {
    let is_cluster = |fact: &Fact| fact.description.base.is_some();
    let of = |witness| {
        facts
            .iter()
            .map(|(_, fact)| fact)
            .filter(move |fact| fact.witness == witness)
    };
    let unnamed = |witness| {
        of(witness)
            .filter(|fact| fact.description.cluster_id.is_none())
            .count()
    };
    let is_one = [Witness::ClusterVersion, Witness::HostedCluster]
        .into_iter()
        .all(|witness| unnamed(witness) <= 1)
        && of(Witness::InstallConfig).count() <= 1
        && distinct_clusters(facts.iter().map(|(_, fact)| fact)).is_empty();
    if is_one {
        let main = facts
            .iter()
            .map(|(_, fact)| fact)
            .filter(|fact| is_cluster(fact))
            .min_by_key(|fact| fact.witness);
        if let Some(place) = main.map(|fact| fact.place.clone()) {
            fleet.push((
                place,
                combine(facts.into_iter().map(|(_, fact)| fact).collect()),
            ));
        }
    } else if facts
        .iter()
        .any(|(inner, _)| inner.split('/').nth(depth).is_some())
    {
        let mut groups: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for (inner, fact) in facts {
            groups
                .entry(inner.split('/').nth(depth).unwrap_or_default().into())
                .or_default()
                .push((inner, fact));
        }
        groups
            .into_values()
            .for_each(|group| split(group, depth + 1, fleet));
    } else {
        let clusters = facts.into_iter().map(|(_, fact)| fact).filter(is_cluster);
        fleet.extend(clusters.map(|fact| (fact.place, fact.description)));
    }
}
