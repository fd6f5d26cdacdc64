//! Runs the rules over the configurations, and folds their hits into findings.

use super::configuration::Context;
use super::{Changed, Check, Hit, RULES, Rule};
use crate::analysis::diff::Comparer;
use crate::analysis::lint::finding::{Bite, Finding, Scope};
use crate::common::release::{FeatureSet, Profile};
use crate::common::{Memo, Result};
use crate::input::cluster::{Cluster, Configuration};
use crate::input::payload::{Location, Manifest, Payload, annotation};
use crate::model::cvo::{Hop, Loaded};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

type Hits = Arc<Vec<(&'static Rule, Hit)>>;
type HitsByManifest = Vec<(Arc<Manifest>, Vec<(&'static Rule, Hit)>)>;

/// Which payload of the hop is judged.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Target,
    /// Alone, to learn which findings are old.
    Outgoing,
}

/// A pair of payloads, with all that has been worked out about it.
pub struct Judge {
    pub hop: Hop,
    pub comparer: Comparer,
    /// False if one payload was given, and is updated to itself.
    pub compares: bool,
    by_manifest: Memo<(Side, Profile), Arc<HitsByManifest>>,
    by_setting: Memo<(Side, Configuration, bool), Result<Hits>>,
    findings: Memo<(Side, Judged), Result<Arc<Vec<Finding>>>>,
}

/// The settings that stand for all clusters, with the described one's among them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Judged {
    pub scope: Scope,
    pub settings: Vec<Configuration>,
    pub is_forced: bool,
}

impl Judged {
    pub fn new(cluster: &Cluster, feature_sets: &[FeatureSet]) -> Self {
        let profiles = cluster
            .only_profile
            .clone()
            .map_or_else(Profile::whole_clusters, |only| vec![only]);
        let feature_sets = cluster
            .only_feature_set
            .clone()
            .map_or_else(|| feature_sets.to_vec(), |only| vec![only]);
        let standard = |profile: &Profile, feature_set: &FeatureSet| Configuration {
            profile: profile.clone(),
            feature_set: feature_set.clone(),
            ..Configuration::default()
        };
        let settings = profiles
            .iter()
            .flat_map(|profile| feature_sets.iter().map(move |set| standard(profile, set)))
            .collect();
        Self {
            scope: Scope {
                profiles,
                feature_sets,
            },
            settings,
            is_forced: cluster.force,
        }
    }

    /// The clusters of the outgoing release. Exact gates and an exclusion hold for all of them, if a flag gave them.
    pub fn for_exposure(cluster: &Cluster, hop: &Hop) -> Self {
        let mut judged = Self::new(cluster, &hop.from.release.feature_sets);
        for setting in &mut judged.settings {
            setting
                .gates
                .exact
                .clone_from(&cluster.configuration.gates.exact);
            setting.exclusion = cluster.only_exclusion.clone().unwrap_or_default();
        }
        judged
    }

    /// A cluster with gates, an exclusion or a profile of its own is one more setting.
    pub fn including(mut self, setting: &Configuration) -> Self {
        if !self.settings.contains(setting) {
            self.settings.push(setting.clone());
        }
        self
    }
}

impl Judge {
    pub fn new(from: Option<&Arc<Payload>>, to: &Arc<Payload>) -> Self {
        let hop = Hop::new(from.unwrap_or(to), to);
        let (by_manifest, by_setting, findings) = Default::default();
        Self {
            comparer: Comparer::new(&hop.from, to),
            hop,
            compares: from.is_some(),
            by_manifest,
            by_setting,
            findings,
        }
    }

    pub fn findings(&self, judged: &Judged) -> Result<Arc<Vec<Finding>>> {
        self.findings_of(Side::Target, judged)
    }

    pub fn outgoing_findings(&self, judged: &Judged) -> Result<Arc<Vec<Finding>>> {
        self.findings_of(Side::Outgoing, judged)
    }

    fn findings_of(&self, side: Side, judged: &Judged) -> Result<Arc<Vec<Finding>>> {
        self.findings.get(&(side, judged.clone()), || {
            let hits = |setting: &Configuration| {
                let is_refused = self.hop.changes_minor()
                    && setting.feature_set.blocks_minor_updates()
                    && !judged.is_forced;
                self.by_setting
                    .get(&(side, setting.clone(), is_refused), || {
                        self.hits(side, setting, is_refused)
                    })
            };
            let hits: Vec<Result<Hits>> = judged
                .settings
                .par_iter()
                .with_max_len(1)
                .map(hits)
                .collect();
            let hits = hits.into_iter().collect::<Result<Vec<_>>>()?;
            let mut subjects: BTreeMap<_, Vec<(usize, &Hit)>> = BTreeMap::new();
            for (setting, (rule, hit)) in hits
                .iter()
                .enumerate()
                .flat_map(|(at, hits)| hits.iter().map(move |hit| (at, hit)))
            {
                subjects
                    .entry((rule.name, &hit.id, &hit.about))
                    .or_default()
                    .push((setting, hit));
            }
            // A feature set that only the target knows is no part of "every cluster" for an update.
            let mut scope = judged.scope.clone();
            scope
                .feature_sets
                .retain(|set| self.hop.from.release.knows_feature_set(set));
            let fold = |((name, ..), hits): ((&str, _, _), Vec<_>)| {
                fold(Rule::named(name)?, &hits, &judged.settings, &scope)
            };
            Ok(Arc::new(subjects.into_iter().filter_map(fold).collect()))
        })
    }

    fn hits(&self, side: Side, setting: &Configuration, is_refused: bool) -> Result<Hits> {
        let transition = self.hop.transition(setting)?;
        let default = self.hop.transition(&Configuration {
            profile: setting.profile.clone(),
            ..Configuration::default()
        })?;
        let [outgoing_knows, target_knows] = [&self.hop.from, &self.hop.to]
            .map(|p| p.release.knows_feature_set(&setting.feature_set));
        let configuration = match side {
            Side::Outgoing if !outgoing_knows => return Ok(Hits::default()),
            Side::Outgoing => Context {
                target: &transition.before,
                default: &default.before,
                transition: None,
                outgoing: None,
                is_refused: false,
            },
            Side::Target => Context {
                target: &transition.after,
                default: &default.after,
                transition: outgoing_knows.then_some(&transition),
                outgoing: (self.compares && outgoing_knows && target_knows)
                    .then_some(&transition.before),
                is_refused,
            },
        };
        let target = configuration.target;
        let changed = target.live().filter_map(|new| {
            let old = configuration.had(&new.id).filter(|_| {
                new.is_unique
                    || target
                        .find(&new.id)
                        .is_some_and(|last| last.index == new.index)
            })?;
            Some((old, new, self.comparer.compare(Some(old), new, target)?))
        });
        let changed: Vec<_> = changed.collect();

        let mut all = Vec::new();
        for &rule in RULES
            .iter()
            .filter(|rule| !rule.needs_from || configuration.outgoing.is_some())
        {
            let mut hits = Vec::new();
            match rule.check {
                Check::Context(check) => check(&configuration, &mut hits),
                Check::Change(check) => {
                    changed.iter().for_each(|(old, new, comparison)| {
                        check(
                            &Changed {
                                old,
                                new,
                                comparison,
                                target,
                            },
                            &mut hits,
                        )
                    });
                }
                Check::Manifest(_) | Check::ByCommand => {}
            }
            let is_moot = rule.needs_from && configuration.is_refused;
            all.extend(
                hits.into_iter()
                    .map(|hit| (rule, if is_moot { hit.aside() } else { hit })),
            );
        }
        let by_manifest = self.by_manifest.get(&(side, setting.profile.clone()), || {
            Arc::new(manifest_hits(target))
        });
        all.extend(
            by_manifest
                .iter()
                .filter(|(manifest, _)| is_meant_for(manifest, target))
                .flat_map(|(_, hits)| hits.clone()),
        );
        // Every cluster has these, so they narrow nothing.
        for (_, hit) in &mut all {
            hit.condition.requires.retain(|name| {
                target.known.contains(name) && !target.always_enabled.contains(name)
            });
        }
        Ok(Arc::new(all))
    }
}

fn manifest_hits(target: &Loaded) -> HitsByManifest {
    let check = |manifest: &Arc<Manifest>| {
        let (mut all, mut hits) = (Vec::new(), Vec::new());
        for &rule in RULES {
            if let Check::Manifest(check) = rule.check {
                check(manifest, target, &mut hits);
                all.extend(hits.drain(..).map(|hit| (rule, hit)));
            }
        }
        (!all.is_empty()).then(|| (manifest.clone(), all))
    };
    target.reading.manifests.iter().filter_map(check).collect()
}

/// Whether a manifest's author meant it for this setting, even if a slip keeps it out.
fn is_meant_for(manifest: &Manifest, target: &Loaded) -> bool {
    let (setting, steering) = (target.configuration(), &manifest.steering);
    let included = steering
        .entries()
        .iter()
        .filter(|entry| entry.value.is_true() || entry.value.text() == "true");
    let profiles: Vec<&str> = included
        .filter_map(|entry| entry.key.strip_prefix(annotation::INCLUDE))
        .collect();
    let fits_profile = profiles.is_empty()
        || profiles
            .iter()
            .any(|name| *name == &*setting.profile || !Profile::STEERING.contains(name));
    let fits_set = |name: &str| {
        name == &*setting.feature_set || !target.operator.release.knows_feature_set(name)
    };
    fits_profile
        && steering
            .feature_set
            .as_ref()
            .is_none_or(|names| names.split(',').any(fits_set))
}

/// One cause is one finding: the first of the worst hits speaks, and the others add places and configurations.
fn fold(
    rule: &Rule,
    hits: &[(usize, &Hit)],
    settings: &[Configuration],
    scope: &Scope,
) -> Option<Finding> {
    const MOST_RELATED: usize = 4;
    let level_of = |hit: &Hit| hit.level.unwrap_or(rule.level);
    let (_, lead) = hits
        .iter()
        .min_by_key(|(_, hit)| (std::cmp::Reverse(level_of(hit)), hit.is_aside))?;
    let mut finding = rule
        .finding(lead.message.clone(), lead.location.place())
        .about(lead.id.as_ref(), &lead.about);
    finding.level = level_of(lead);
    finding.is_aside = lead.is_aside;
    finding.fix = lead.fix.clone().unwrap_or(finding.fix);
    finding.notes.clone_from(&lead.notes);

    let mut locations: Vec<&Location> = vec![&lead.location];
    let others = hits
        .iter()
        .flat_map(|(_, hit)| [&hit.location].into_iter().chain(&hit.related));
    for location in lead.related.iter().chain(others) {
        if locations.len() <= MOST_RELATED && !locations.iter().any(|known| known.is_same(location))
        {
            locations.push(location);
        }
    }
    finding.related = locations[1..]
        .iter()
        .map(|location| location.place())
        .collect();
    finding.items = hits
        .iter()
        .flat_map(|(_, hit)| hit.items.iter().cloned())
        .collect();
    let bite = |&(setting, hit): &(usize, &Hit)| {
        let Configuration {
            profile,
            feature_set,
            ..
        } = settings[setting].clone();
        Bite {
            profile,
            feature_set,
            condition: hit.condition.clone(),
            level: level_of(hit),
            setting,
        }
    };
    finding.configurations = hits.iter().map(bite).collect();
    finding.configurations.sort();
    finding.configurations.dedup();
    let worst = finding
        .configurations
        .iter()
        .filter(|bite| bite.level == finding.level);
    finding.bites =
        scope.describe(worst.map(|bite| (&bite.profile, &bite.feature_set, &bite.condition)));
    finding.is_elsewhere = finding.is_aside && finding.id.is_some();
    if finding.is_aside && rule.needs_from {
        finding
            .notes
            .push("the operator refuses a minor update in these feature sets".into());
    }
    Some(finding)
}
