//! Finds the objects in cluster files, and tells one cluster from another.

use super::description::Description;
use super::facts::{self, Fact, Witness};
use super::fields::Fields;
use crate::base::{Error, Result, files};
use crate::source::dump::{self, DumpFile, Input, Position};
use crate::yaml::{self, Value};
use std::collections::{BTreeMap, BTreeSet};

/// A parsed file of a dump.
pub struct DumpText {
    pub text: String,
    pub documents: Vec<Value>,
}

impl DumpText {
    pub fn parse(file: &mut DumpFile) -> Result<Self> {
        let text = files::decode(&std::mem::take(&mut file.bytes), &file.path)?;
        Ok(Self { documents: yaml::read_stream(&text, &file.path)?, text })
    }

    /// Every object, with the lists opened. The items of a `<Kind>List` are given the kind that they may lack.
    pub fn objects(&self) -> Vec<Value> {
        let mut objects = Vec::new();
        self.documents.iter().for_each(|document| open_lists(document.clone(), &mut objects));
        objects
    }
}

fn open_lists(value: Value, objects: &mut Vec<Value>) {
    let Some(kind) = value["kind"].text().strip_suffix("List").filter(|_| value.get("items").is_some()) else {
        value.items().iter().for_each(|item| open_lists(item.clone(), objects));
        return objects.extend(value.is_map().then_some(value));
    };
    for item in value["items"].items() {
        let typed = || item.with("kind", kind.into()).with("apiVersion", value["apiVersion"].clone());
        open_lists(if item["kind"].is_null() && !kind.is_empty() { typed() } else { item.clone() }, objects);
    }
}

/// Most of an Insights archive's objects lack a kind, which their path gives.
fn insights_kind(path: &str) -> Option<&'static str> {
    const KINDS: [(&str, &str); 5] = [
        ("version.json", "ClusterVersion"),
        ("featuregate.json", "FeatureGate"),
        ("infrastructure.json", "Infrastructure"),
        ("pod/openshift-cluster-version/", "Pod"),
        ("clusteroperator/", "ClusterOperator"),
    ];
    let fits = |start: &str| path.strip_prefix(start).is_some_and(|rest| !rest.contains('/'));
    KINDS.iter().find(|(start, _)| fits(start)).map(|(_, kind)| *kind)
}

fn is_wanted(inner: &str) -> bool {
    const GATHERED: [&str; 7] = [
        "cluster-scoped-resources/config.openshift.io/clusterversions",
        "cluster-scoped-resources/config.openshift.io/clusteroperators",
        "cluster-scoped-resources/config.openshift.io/featuregates",
        "cluster-scoped-resources/config.openshift.io/infrastructures",
        "namespaces/openshift-cluster-version/apps/deployments",
        "namespaces/kube-system/core/configmaps.yaml",
        "namespaces/kube-system/core/configmaps/cluster-config-v1",
    ];
    match dump::position(inner) {
        Position::Gathered(path) => GATHERED.iter().any(|start| path.starts_with(start)),
        Position::Insights(path) => insights_kind(path).is_some(),
        Position::Loose => true,
    }
}

/// The facts of one file.
struct Found {
    inner: String,
    is_loose: bool,
    facts: Result<Vec<Fact>>,
}

fn facts_of(mut file: DumpFile) -> Result<Vec<Fact>> {
    let parsed = DumpText::parse(&mut file)?;
    let by_path = if let Position::Insights(path) = dump::position(&file.inner) { insights_kind(path) } else { None };
    let fields = Fields::new(&file.path, &parsed.text);
    let read = |object: &Value| facts::read(&fields, object, object["kind"].as_str().or(by_path).unwrap_or_default());
    parsed.objects().iter().filter_map(|object| read(object).transpose()).collect()
}

/// Each fact with the path of its file inside the input.
fn collect(input: Input<'_>) -> Result<Vec<(String, Fact)>> {
    let found = dump::read(input, &is_wanted, &|file| {
        let (inner, is_loose) = (file.inner.clone(), dump::position(&file.inner) == Position::Loose);
        Ok(Found { inner, is_loose, facts: facts_of(file) })
    })?;
    // Beside a must-gather's or Insights' own folders lie files of every sort, which are not the cluster's objects.
    let top = |inner: &str| inner.split('/').next().unwrap_or_default().to_owned();
    let gathered: BTreeSet<String> = found.iter().filter(|file| !file.is_loose).map(|file| top(&file.inner)).collect();
    let mut facts = Vec::new();
    for file in found {
        if file.is_loose && file.inner.contains('/') && (gathered.contains(&top(&file.inner)) || gathered.contains("config")) {
            continue;
        }
        facts.extend(file.facts?.into_iter().map(|fact| (file.inner.clone(), fact)));
    }
    if facts.is_empty() {
        let place = if let Input::Path(path) = input { path.display().to_string() } else { "standard input".into() };
        return Err(Error::at(place, "found no ClusterVersion, HostedCluster, FeatureGate or install-config")
            .help("`oc get clusterversion,featuregate -o yaml` gives what is needed"));
    }
    Ok(facts)
}

/// One cluster, from all of the inputs.
pub fn read(inputs: &[Input<'_>]) -> Result<Description> {
    let facts = inputs.iter().map(|&input| collect(input)).collect::<Result<Vec<_>>>()?;
    let facts: Vec<Fact> = facts.into_iter().flatten().map(|(_, fact)| fact).collect();
    let clusters = distinct_clusters(facts.iter());
    if clusters.len() > 1 {
        let error = Error::several(format!("--cluster holds {} clusters; give one", clusters.len()), clusters);
        return Err(error.help("`cvosim exposure --fleet` judges many at once"));
    }
    Ok(combine(facts))
}

/// Where each cluster is. Objects are of different clusters if their ids differ, or else what they ask for.
fn distinct_clusters<'a>(facts: impl Iterator<Item = &'a Fact>) -> Vec<String> {
    let mut by_id = BTreeMap::new();
    let mut by_witness: BTreeMap<Witness, BTreeMap<String, String>> = BTreeMap::new();
    for Fact { witness, place, description: said } in facts {
        if let Some(id) = &said.cluster_id {
            by_id.entry(id.clone()).or_insert_with(|| format!("{id}, at {place}"));
        }
        let (base, additional) = (said.base.as_ref().map(|g| &g.value), said.additional.as_ref().map(|g| &g.value));
        let asks = format!("{:?}", (base, additional, said.feature_set.as_ref().map(|given| &given.value)));
        by_witness.entry(*witness).or_default().entry(asks).or_insert_with(|| format!("at {place}"));
    }
    let mut views = [by_id].into_iter().chain(by_witness.into_values());
    views.find(|view| view.len() > 1).map(|view| view.into_values().collect()).unwrap_or_default()
}

fn combine(mut facts: Vec<Fact>) -> Description {
    facts.sort_by_key(|fact| std::cmp::Reverse(fact.witness));
    facts.into_iter().fold(Description::default(), |weaker, fact| fact.description.or(weaker))
}

/// Many clusters, each with where it is. Objects belong together when a folder or file holds just one cluster.
pub fn read_fleet(input: Input<'_>) -> Result<Vec<(String, Description)>> {
    let mut fleet = Vec::new();
    split(collect(input)?, 0, &mut fleet);
    Ok(fleet)
}

fn split(facts: Vec<(String, Fact)>, depth: usize, fleet: &mut Vec<(String, Description)>) {
    let is_cluster = |fact: &Fact| fact.description.base.is_some();
    let of = |witness| facts.iter().map(|(_, fact)| fact).filter(move |fact| fact.witness == witness);
    let unnamed = |witness| of(witness).filter(|fact| fact.description.cluster_id.is_none()).count();
    let is_one = [Witness::ClusterVersion, Witness::HostedCluster].into_iter().all(|witness| unnamed(witness) <= 1)
        && (depth > 0 || of(Witness::InstallConfig).count() <= 1)
        && distinct_clusters(facts.iter().map(|(_, fact)| fact)).is_empty();
    if is_one {
        let main = facts.iter().map(|(_, fact)| fact).filter(|fact| is_cluster(fact)).min_by_key(|fact| fact.witness);
        if let Some(place) = main.map(|fact| fact.place.clone()) {
            fleet.push((place, combine(facts.into_iter().map(|(_, fact)| fact).collect())));
        }
    } else if facts.iter().any(|(inner, _)| inner.split('/').nth(depth).is_some()) {
        let mut groups: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for (inner, fact) in facts {
            groups.entry(inner.split('/').nth(depth).unwrap_or_default().into()).or_default().push((inner, fact));
        }
        groups.into_values().for_each(|group| split(group, depth + 1, fleet));
    } else {
        let clusters = facts.into_iter().map(|(_, fact)| fact).filter(is_cluster);
        fleet.extend(clusters.map(|fact| (fact.place, fact.description)));
    }
}
