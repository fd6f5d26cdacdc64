//! Runs the rules on a pair of payloads, and remembers what they report.

use super::fold::{self, Occurrence, Reported};
use super::objects::Objects;
use super::policy::UnusedSuppression;
use super::subjects::{BundleInstall, Changed, ClusterUpdate, Live, Target};
use super::{Check, Effect, Faults, Finding, Rule, RuleSet, Scope};
use crate::analysis::diff::Comparer;
use crate::analysis::owners::{Owner, Owners};
use crate::common::release::Profile;
use crate::common::resource::{ResourceId, kind};
use crate::common::{Memo, Result};
use crate::input::bundle::Bundle;
use crate::input::cluster::Configuration;
use crate::input::payload::{Manifest, Payload, annotation};
use crate::model::cvo::{Hop, Journey, Loaded, Task};
use crate::model::objects::{Crd, Namespace, Pod, Role, View};
use crate::model::olm::Install;
use rayon::prelude::*;
use std::cell::OnceCell;
use std::sync::{Arc, OnceLock};

/// What some checks reported. It is shared, since it is cached.
type Reports = Arc<[Reported]>;

/// A side says which payload of the hop is checked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Target,
    /// The outgoing payload is checked alone, to learn which findings are old.
    Outgoing,
}

/// This is all that a check of one live manifest receives, by address.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ObjectKey {
    manifest: usize,
    definition: Option<usize>,
    /// Its Namespace or, for a change, the outgoing manifest.
    other: Option<usize>,
}

/// This is all that a check of one configuration receives.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ConfigurationKey {
    side: Side,
    configuration: Configuration,
    can_be_updated: bool,
}

/// What the checks of manifests reported on one of them.
struct ManifestReports {
    manifest: Arc<Manifest>,
    reports: Vec<Reported>,
}

/// A linter checks one hop, for any number of clusters, and does no work twice.
pub struct Linter {
    pub hop: Arc<Hop>,
    pub comparer: Comparer,
    pub rule_set: RuleSet,
    rules: Vec<&'static Rule>,
    cert_dir: Option<String>,
    target_owners: OnceLock<Owners>,
    outgoing_owners: OnceLock<Owners>,
    by_reading: Memo<(Side, Profile), Arc<[ManifestReports]>>,
    by_object: Memo<ObjectKey, Reports>,
    by_change: Memo<ObjectKey, Reports>,
    by_configuration: Memo<ConfigurationKey, Result<Reports>>,
    by_scope: Memo<(Side, Scope), Result<Arc<[Finding]>>>,
}

impl Linter {
    /// Makes a linter with all the rules of a rule set.
    pub fn new(hop: &Arc<Hop>, rule_set: RuleSet) -> Self {
        Self {
            hop: hop.clone(),
            comparer: Comparer::new(&hop.from, &hop.to),
            rule_set,
            rules: Rule::all().filter(|rule| rule.since <= rule_set).collect(),
            cert_dir: None,
            target_owners: OnceLock::new(),
            outgoing_owners: OnceLock::new(),
            by_reading: Memo::default(),
            by_object: Memo::default(),
            by_change: Memo::default(),
            by_configuration: Memo::default(),
            by_scope: Memo::default(),
        }
    }

    /// Makes a linter for each hop of a path.
    pub fn for_each(hops: &[Arc<Hop>], rule_set: RuleSet) -> Vec<Self> {
        hops.iter().map(|hop| Self::new(hop, rule_set)).collect()
    }

    /// Makes a linter with only the rules that have one effect.
    pub fn for_effect(hop: &Arc<Hop>, effect: Effect) -> Self {
        let mut linter = Self::new(hop, RuleSet::NEWEST);
        linter.rules.retain(|rule| rule.effect == effect);
        linter
    }

    /// Tells the rules where webhook servers read their certificate.
    pub fn with_cert_dir(self, cert_dir: Option<&str>) -> Self {
        Self {
            cert_dir: cert_dir.map(Into::into),
            ..self
        }
    }

    /// Returns the findings of the hop's target, and of the update to it.
    pub fn findings(&self, scope: &Scope) -> Result<Arc<[Finding]>> {
        self.findings_of(Side::Target, scope)
    }

    /// Returns the findings that the outgoing payload has by itself.
    pub fn outgoing_findings(&self, scope: &Scope) -> Result<Arc<[Finding]>> {
        self.findings_of(Side::Outgoing, scope)
    }

    fn findings_of(&self, side: Side, scope: &Scope) -> Result<Arc<[Finding]>> {
        self.by_scope.get(&(side, scope.clone()), || {
            let reports = self.reports_in_each_configuration(side, scope)?;
            let mut occurrences = Vec::new();
            for (configuration, reports) in reports.iter().enumerate() {
                occurrences.extend(
                    reports
                        .iter()
                        .map(|reported| Occurrence::within(reported, scope, configuration)),
                );
            }
            // A feature set that only the target knows is no part of "every cluster" for an update.
            let mut updated = scope.clone();
            updated
                .feature_sets
                .retain(|set| self.hop.from.release.knows_feature_set(set));
            let mut findings = fold::findings(occurrences, &updated);
            for finding in &mut findings {
                finding.owner = self.owner_of(&finding.place.file).cloned();
            }
            Ok(findings.into())
        })
    }

    fn owner_of(&self, file: &str) -> Option<&Owner> {
        let in_target = self
            .target_owners
            .get_or_init(|| Owners::of(&self.hop.to))
            .of_file(file);
        in_target.or_else(|| {
            self.outgoing_owners
                .get_or_init(|| Owners::of(&self.hop.from))
                .of_file(file)
        })
    }

    fn reports_in_each_configuration(&self, side: Side, scope: &Scope) -> Result<Vec<Reports>> {
        let keys = scope
            .configurations
            .iter()
            .map(|configuration| ConfigurationKey {
                side,
                configuration: configuration.clone(),
                can_be_updated: !scope.not_updated.contains(&configuration.feature_set),
            });
        let keys: Vec<ConfigurationKey> = keys.collect();
        let reports: Vec<Result<Reports>> = keys
            .par_iter()
            .with_max_len(1)
            .map(|key| {
                self.by_configuration
                    .get(key, || self.check_configuration(key))
            })
            .collect();
        reports.into_iter().collect()
    }

    fn check_configuration(&self, key: &ConfigurationKey) -> Result<Reports> {
        let Configuration {
            profile,
            feature_set,
            ..
        } = &key.configuration;
        let transition = self.hop.transition(&key.configuration)?;
        let default = self.hop.transition(&Configuration {
            profile: profile.clone(),
            ..Configuration::default()
        })?;
        let outgoing_knows = self.hop.from.release.knows_feature_set(feature_set);
        let both_know = outgoing_knows && self.hop.to.release.knows_feature_set(feature_set);
        let target = match key.side {
            Side::Outgoing if !outgoing_knows => return Ok(Reports::default()),
            Side::Outgoing => self.alone(&transition.before, &default.before),
            Side::Target => Target {
                transition: outgoing_knows.then_some(&transition),
                outgoing: (self.hop.has_outgoing && both_know)
                    .then(|| Objects::new(&transition.before)),
                can_be_updated: key.can_be_updated,
                ..self.alone(&transition.after, &default.after)
            },
        };
        Ok(self.check_target(key.side, &target).into())
    }

    /// Makes the target for a payload that no update leads to.
    fn alone<'a>(&'a self, loaded: &'a Loaded, default: &'a Loaded) -> Target<'a> {
        Target {
            objects: Objects::new(loaded),
            default,
            transition: None,
            outgoing: None,
            can_be_updated: true,
            cert_dir: self.cert_dir.as_deref(),
            rule_set: self.rule_set,
        }
    }

    fn check_target(&self, side: Side, target: &Target<'_>) -> Vec<Reported> {
        let loaded = target.objects.loaded;
        let profile = &loaded.configuration().profile;
        let mut reports = Vec::new();
        for rule in self.rules_for(&loaded.payload) {
            if rule.profiles.include(profile) && (!rule.needs_from || target.outgoing.is_some()) {
                reports.extend(run([rule], |check, faults| {
                    if let Check::Configuration(check) = check {
                        check(target, faults);
                    }
                }));
            }
        }
        for task in loaded.live() {
            reports.extend_from_slice(&self.check_object(task, loaded));
            reports.extend_from_slice(&self.check_change(task, target).unwrap_or_default());
        }
        let by_reading = self.by_reading.get(&(side, profile.clone()), || {
            self.check_manifests(&loaded.reading.manifests, &loaded.payload)
        });
        for checked in by_reading
            .iter()
            .filter(|checked| is_meant_for(&checked.manifest, loaded))
        {
            reports.extend_from_slice(&checked.reports);
        }
        reports.retain(|reported| reported.rule.profiles.include(profile));
        // Every cluster has the always-enabled capabilities, so they narrow nothing.
        for reported in &mut reports {
            let requires = &mut reported.fault.condition.requires;
            requires.retain(|name| {
                loaded.known.contains(name) && !loaded.always_enabled.contains(name)
            });
        }
        reports
    }

    fn check_manifests(
        &self,
        manifests: &[Arc<Manifest>],
        payload: &Payload,
    ) -> Arc<[ManifestReports]> {
        let mut all = Vec::new();
        for manifest in manifests {
            let reports = run(self.rules_for(payload), |check, faults| {
                if let Check::Manifest(check) = check {
                    check(manifest, payload, faults);
                }
            });
            if !reports.is_empty() {
                all.push(ManifestReports {
                    manifest: manifest.clone(),
                    reports,
                });
            }
        }
        all.into()
    }

    fn check_object(&self, manifest: &Manifest, loaded: &Loaded) -> Reports {
        let definition = loaded
            .definition_of(&manifest.id)
            .map(|task| &*task.manifest);
        let namespace = match manifest.id.namespace.as_str() {
            "" => None,
            name => loaded
                .find(&ResourceId::new(kind::NAMESPACE, "", name))
                .map(|task| &*task.manifest),
        };
        let key = ObjectKey {
            manifest: manifest.address(),
            definition: definition.map(Manifest::address),
            other: namespace.map(Manifest::address),
        };
        self.by_object.get(&key, || {
            let live = Live {
                manifest,
                definition,
                namespace: namespace.map(Namespace),
                payload: &loaded.payload,
                rule_set: self.rule_set,
                verdict: OnceCell::new(),
            };
            let pod = Pod::of(manifest);
            run(
                self.rules_for(&loaded.payload),
                |check, faults| match check {
                    Check::Object(check) => check(&live, faults),
                    Check::Pod(check) if let Some(pod) = &pod => check(pod, &live, faults),
                    Check::Role(check) if let Some(role) = Role::of(manifest) => {
                        check(&role, faults)
                    }
                    Check::Crd(check) if let Some(crd) = Crd::of(manifest) => check(&crd, faults),
                    _ => {}
                },
            )
            .into()
        })
    }

    /// Returns nothing if the resource is new, or another manifest has the last word on it.
    fn check_change(&self, new: &Task, target: &Target<'_>) -> Option<Reports> {
        let loaded = target.objects.loaded;
        let old = target.had(&new.id)?;
        let has_last_word = new.is_unique || loaded.find(&new.id)?.index == new.index;
        if !has_last_word || !self.rules.iter().any(|rule| rule.needs_from) {
            return None;
        }
        let key = ObjectKey {
            manifest: new.address(),
            definition: loaded
                .definition_of(&new.id)
                .map(|definition| definition.address()),
            other: Some(old.address()),
        };
        Some(self.by_change.get(&key, || {
            let Some(comparison) = self.comparer.compare(Some(old), new, loaded) else {
                return Reports::default();
            };
            let changed = Changed {
                old,
                new,
                comparison: &comparison,
                payload: &loaded.payload,
            };
            run(self.rules_for(&loaded.payload), |check, faults| {
                if let Check::Change(check) = check {
                    check(&changed, faults);
                }
            })
            .into()
        }))
    }

    fn rules_for(&self, payload: &Payload) -> impl Iterator<Item = &'static Rule> {
        let release = payload.release.minor;
        self.rules
            .iter()
            .copied()
            .filter(move |rule| rule.first_release.is_none_or(|first| first <= release))
    }
}

/// Returns what the outgoing operator of one hop says to this cluster's update.
pub fn precondition_findings(journey: &Journey, hop: usize, rule_set: RuleSet) -> Vec<Finding> {
    let previous_version = journey.version_before(hop);
    let update = ClusterUpdate {
        hop: &journey.legs[hop].hop,
        cluster: &journey.cluster,
        previous_version: previous_version.as_deref(),
    };
    if !update.hop.has_outgoing {
        return Vec::new();
    }
    findings_outside_payloads(rule_set, |check, faults| {
        if let Check::ClusterUpdate(check) = check {
            check(&update, faults);
        }
    })
}

/// Returns the findings of a bundle's install.
pub fn bundle_findings(bundle: &Bundle, install: &Install, rule_set: RuleSet) -> Vec<Finding> {
    findings_outside_payloads(rule_set, |check, faults| {
        if let Check::Bundle(check) = check {
            check(&BundleInstall { bundle, install }, faults);
        }
    })
}

/// Returns the findings of suppressions that match nothing.
pub fn suppression_findings(unused: &[UnusedSuppression], rule_set: RuleSet) -> Vec<Finding> {
    findings_outside_payloads(rule_set, |check, faults| {
        if let Check::Suppression(check) = check {
            unused
                .iter()
                .for_each(|suppression| check(suppression, faults));
        }
    })
}

fn findings_outside_payloads(
    rule_set: RuleSet,
    apply: impl Fn(&Check, &mut Faults),
) -> Vec<Finding> {
    let reports = run(Rule::all().filter(|rule| rule.since <= rule_set), apply);
    fold::findings(
        reports.iter().map(Occurrence::anywhere).collect(),
        &Scope::default(),
    )
}

/// Offers each check of the rules to `apply`, which runs it if it is of the right sort.
fn run(
    rules: impl IntoIterator<Item = &'static Rule>,
    apply: impl Fn(&Check, &mut Faults),
) -> Vec<Reported> {
    let mut reports = Vec::new();
    let mut faults = Faults::new();
    for rule in rules {
        for check in rule.checks {
            apply(check, &mut faults);
        }
        if !faults.is_empty() {
            reports.extend(faults.drain(..).map(|fault| Reported { rule, fault }));
        }
    }
    reports
}

/// Says whether a manifest's author meant it for this configuration, even if a slip keeps it out.
fn is_meant_for(manifest: &Manifest, loaded: &Loaded) -> bool {
    let configuration = loaded.configuration();
    let mut profiles = Vec::new();
    for entry in manifest.steering.entries() {
        if entry.value.is_true() || entry.value.text() == "true" {
            profiles.extend(entry.key.strip_prefix(annotation::INCLUDE));
        }
    }
    let fits_profile = profiles.is_empty()
        || profiles
            .iter()
            .any(|name| *name == &*configuration.profile || !Profile::STEERING.contains(name));
    let fits_feature_set = manifest.steering.feature_set.as_ref().is_none_or(|names| {
        let release = &loaded.operator.release;
        names
            .split(',')
            .any(|name| name == &*configuration.feature_set || !release.knows_feature_set(name))
    });
    fits_profile && fits_feature_set
}
