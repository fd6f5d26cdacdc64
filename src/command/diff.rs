use super::lint::{unused_suppressions, update_findings};
use super::plan::{self, Stage};
use super::{ExposureReport, GainReport, Head, Journey, capabilities};
use crate::analysis::diff::{
    self, Change, Comparer, Filter, ImageChange, Move, OrderChanges, Preparation, ResourceChange,
    Routine, Topic,
};
use crate::analysis::lint::{Finding, Scope};
use crate::analysis::lint::{Findings, LintPolicy, Linter};
use crate::common::resource::ResourceId;
use crate::common::{Error, Result, words};
use crate::model::cvo::{self, CapabilityState, Running};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// With several hops, all but `hops` is the net result.
#[derive(Serialize, JsonSchema)]
pub struct DiffReport {
    #[serde(flatten)]
    pub head: Head,
    /// Whether the cluster's capabilities were given.
    pub described: bool,
    /// What the findings and exposures cover.
    pub scope: Scope,
    pub capabilities: CapabilityChanges,
    pub exposures: Vec<ExposureReport>,
    #[serde(flatten)]
    pub findings: Findings,
    pub preparation: Preparation,
    pub filter: Filter,
    pub summary: Summary,
    pub resources: Vec<ResourceChange>,
    pub moves: Vec<Move>,
    pub images: Vec<ImageChange>,
    pub order: OrderChanges,
    /// The last hop's plan.
    pub stages: Vec<Stage>,
    pub hops: Vec<HopReport>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct CapabilityChanges {
    pub before: CapabilityState,
    pub after: CapabilityState,
    pub gained: Vec<GainReport>,
}

#[derive(Serialize, JsonSchema)]
pub struct HopReport {
    pub from: String,
    pub to: String,
    pub verdict: String,
    pub capabilities: CapabilityChanges,
    pub counts: Counts,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Counts {
    pub added: usize,
    pub changed: usize,
    pub deleted: usize,
    pub orphaned: usize,
    /// Those among `changed` in which only digests, the version or descriptions differ.
    pub routine: usize,
}

impl Counts {
    fn of<'a>(resources: impl IntoIterator<Item = &'a ResourceChange>) -> Self {
        let mut counts = Self::default();
        for resource in resources {
            counts.routine += usize::from(resource.is_routine());
            *match resource.change {
                Change::Added => &mut counts.added,
                Change::Changed => &mut counts.changed,
                Change::Deleted => &mut counts.deleted,
                Change::Orphaned => &mut counts.orphaned,
            } += 1;
        }
        counts
    }

    pub fn by_change(self) -> impl Iterator<Item = (Change, usize)> {
        Change::ALL
            .into_iter()
            .zip([self.added, self.changed, self.deleted, self.orphaned])
    }

    /// All that are not routine.
    pub fn notable(self) -> usize {
        self.added + self.changed + self.deleted + self.orphaned - self.routine
    }
}

impl std::fmt::Display for Counts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let present = self.by_change().filter(|(_, number)| *number > 0);
        let text = words::joined(
            present.map(|(change, number)| format!("{number} {}", change.name())),
            ", ",
        );
        f.write_str(if text.is_empty() { "no change" } else { &text })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Summary {
    pub counts: Counts,
    /// The fields that were folded away.
    pub routine: Routine,
    /// The busiest first.
    pub components: Vec<ComponentCounts>,
    /// The changes that need a person.
    pub attention: Vec<Attention>,
}

#[derive(Serialize, JsonSchema)]
pub struct ComponentCounts {
    pub component: String,
    pub counts: Counts,
}

#[derive(Serialize, JsonSchema)]
pub struct Attention {
    pub topic: Topic,
    pub items: Vec<AttentionItem>,
}

#[derive(Serialize, JsonSchema)]
pub struct AttentionItem {
    pub id: ResourceId,
    pub detail: String,
}

impl Summary {
    fn of(resources: &[ResourceChange]) -> Self {
        let (mut routine, mut topics) = (
            Routine::default(),
            BTreeMap::<Topic, Vec<AttentionItem>>::new(),
        );
        for resource in resources {
            routine.digests += resource.comparison.routine.digests;
            routine.versions += resource.comparison.routine.versions;
            routine.descriptions += resource.comparison.routine.descriptions;
            for concern in &resource.comparison.concerns {
                let items = topics.entry(concern.topic).or_default();
                let item = AttentionItem {
                    id: resource.id.clone(),
                    detail: concern.detail.clone(),
                };
                items.insert(if concern.is_grave { 0 } else { items.len() }, item);
            }
        }
        let counts = |group: &[ResourceChange]| ComponentCounts {
            component: group[0].component.clone(),
            counts: Counts::of(group),
        };
        let mut components: Vec<_> = resources
            .chunk_by(|a, b| a.component == b.component)
            .map(counts)
            .collect();
        components.sort_by_key(|component| std::cmp::Reverse(component.counts.notable()));
        let attention = topics
            .into_iter()
            .map(|(topic, items)| Attention { topic, items })
            .collect();
        Self {
            counts: Counts::of(resources),
            routine,
            components,
            attention,
        }
    }
}

impl DiffReport {
    pub fn with_change(&self, change: Change) -> impl Iterator<Item = &ResourceChange> {
        self.resources
            .iter()
            .filter(move |resource| resource.change == change)
    }

    pub fn has_several_hops(&self) -> bool {
        self.hops.len() > 1
    }
}

pub fn diff(
    journey: &Journey,
    linters: &[Linter],
    policy: &LintPolicy,
    filter: &Filter,
) -> Result<DiffReport> {
    let (cluster, states) = (&journey.cluster, journey.states());
    let (first, last) = (journey.first(), journey.last());
    check_filter(filter, &states)?;
    let is_single = journey.legs.len() == 1;
    let net_comparer = (!is_single).then(|| Comparer::new(&first.hop.from, &last.hop.to));
    let (resources, moves) = diff::resource_changes(
        &states,
        net_comparer.as_ref().unwrap_or(&linters[0].comparer),
        filter,
    );
    let summary = Summary::of(&resources);

    let mut hops = Vec::new();
    let mut exposures = Vec::new();
    let mut findings = Findings::default();
    for (number, (linter, step)) in linters.iter().zip(&journey.legs).enumerate() {
        let own = update_findings(journey, number, linter, policy)?;
        let own_exposures = ExposureReport::all(&linter.hop, cluster)?;
        let gained: Vec<_> = step
            .gains
            .iter()
            .map(|gain| GainReport::new(gain, step, cluster))
            .collect();
        let changes = || {
            Counts::of(
                &diff::resource_changes(&states[number..number + 2], &linter.comparer, filter).0,
            )
        };
        hops.push(HopReport {
            from: linter.hop.from.version.to_string(),
            to: linter.hop.to.version.to_string(),
            verdict: verdict(journey, &own, &gained, &own_exposures),
            capabilities: CapabilityChanges {
                before: step.before.clone(),
                after: step.after.clone(),
                gained,
            },
            counts: if is_single { summary.counts } else { changes() },
        });
        if number == 0 {
            findings.inherited = own.inherited;
        }
        match is_single {
            true => findings.extend(own),
            false => findings.extend_by_hop(&linter.hop.to_string(), own),
        }
        exposures.extend(own_exposures);
    }
    findings.extend(unused_suppressions(journey, linters, policy)?);

    let gained: Vec<GainReport> = hops
        .iter()
        .flat_map(|hop| hop.capabilities.gained.clone())
        .collect();
    let (arrived, order) = (
        last.running_after(cluster),
        last.transition.after.update_order(),
    );
    let unfiltered = (!filter.is_empty()).then(|| {
        diff::resource_changes(
            &states,
            net_comparer.as_ref().unwrap_or(&linters[0].comparer),
            &Filter::default(),
        )
        .0
    });
    Ok(DiffReport {
        head: Head::of(
            journey,
            "diff",
            verdict(journey, &findings, &gained, &exposures),
        ),
        described: cluster.is_described,
        scope: Scope::of_target(cluster, &last.hop),
        capabilities: CapabilityChanges {
            before: first.before.clone(),
            after: last.after.clone(),
            gained,
        },
        preparation: Preparation::new(&states, unfiltered.as_ref().unwrap_or(&resources)),
        filter: filter.clone(),
        images: diff::image_changes(&first.hop.from, &last.hop.to),
        order: OrderChanges::between(&first.transition.before, &last.transition.after),
        stages: plan::stages(arrived, order, &cvo::outcomes(arrived, order, |_| false)),
        exposures,
        findings,
        summary,
        resources,
        moves,
        hops,
    })
}

fn verdict(
    journey: &Journey,
    findings: &Findings,
    gained: &[GainReport],
    exposures: &[ExposureReport],
) -> String {
    let capabilities = if journey.cluster.is_described {
        capabilities::sentence(
            "turns",
            gained
                .iter()
                .filter(|gain| gain.implicit)
                .map(|gain| (&gain.capability, gain.cause)),
            findings,
        )
    } else {
        capabilities::sentence(
            "can turn",
            exposures
                .iter()
                .map(|exposure| (&exposure.capability, exposure.cause)),
            findings,
        )
    };
    let refused = if findings.shown.iter().any(Finding::refuses_update) {
        "; the operator refuses it; if forced, it"
    } else {
        ";"
    };
    format!(
        "{}{refused} {capabilities}",
        Finding::tally(&findings.shown)
    )
}

/// A misspelt filter would otherwise read as "nothing changes".
fn check_filter(filter: &Filter, states: &[Running<'_>]) -> Result<()> {
    let manifests = || {
        states
            .iter()
            .flat_map(|state| &state.loaded.reading.manifests)
    };
    let check = |flag: &str,
                 names: &[String],
                 alone: fn(Vec<String>) -> Filter,
                 known: &dyn Fn() -> BTreeSet<String>| {
        let is_unknown = |name: &&String| {
            let alone = alone(vec![(*name).clone()]);
            !manifests().any(|manifest| alone.admits(manifest))
        };
        names.iter().find(is_unknown).map_or(Ok(()), |name| {
            let error = Error::at(
                format!("--{flag}"),
                format!("no manifest has the {flag} `{name}`"),
            );
            Err(words::did_you_mean(name, known())
                .into_iter()
                .fold(error, Error::help))
        })
    };
    check(
        "component",
        &filter.component,
        |component| Filter {
            component,
            ..Filter::default()
        },
        &|| manifests().map(|m| m.file.component().into()).collect(),
    )?;
    check(
        "kind",
        &filter.kind,
        |kind| Filter {
            kind,
            ..Filter::default()
        },
        &|| manifests().map(|m| m.id.kind.to_string()).collect(),
    )?;
    check(
        "namespace",
        &filter.namespace,
        |namespace| Filter {
            namespace,
            ..Filter::default()
        },
        &|| manifests().map(|m| m.id.namespace.to_string()).collect(),
    )?;
    check(
        "capability",
        &filter.capability,
        |capability| Filter {
            capability,
            ..Filter::default()
        },
        &|| {
            manifests()
                .flat_map(|m| &m.steering.capabilities)
                .map(ToString::to_string)
                .collect()
        },
    )
}
