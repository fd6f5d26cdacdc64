//! Runs the rules on a pair of payloads, and remembers what they report.

use super::checks::{Checks, Reports, Side};
use super::fold::{self, Occurrence};
use super::objects::Objects;
use super::{Effect, Finding, Rule, RuleSet, Scope, Target};
use crate::analysis::diff::Comparer;
use crate::analysis::owners::{Owner, Owners};
use crate::common::{Memo, Result};
use crate::input::cluster::Configuration;
use crate::model::cvo::{Hop, Loaded};
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

/// This is all that a check of one configuration receives.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ConfigurationKey {
    side: Side,
    configuration: Configuration,
    can_be_updated: bool,
}

/// A linter checks one hop, for any number of clusters, and does no work twice.
pub struct Linter {
    pub hop: Arc<Hop>,
    pub comparer: Comparer,
    pub rule_set: RuleSet,
    checks: Checks,
    cert_dir: Option<String>,
    target_owners: OnceLock<Owners>,
    outgoing_owners: OnceLock<Owners>,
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
            checks: Checks::new(Rule::all(), rule_set),
            cert_dir: None,
            target_owners: OnceLock::new(),
            outgoing_owners: OnceLock::new(),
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
        let rules = Rule::all().filter(|rule| rule.effect == effect);
        Self {
            checks: Checks::new(rules, RuleSet::NEWEST),
            ..Self::new(hop, RuleSet::NEWEST)
        }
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
        Ok(self
            .checks
            .check_target(key.side, &target, &self.comparer)
            .into())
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
}
