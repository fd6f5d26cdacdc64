//! Runs the rules on a pair of payloads, and remembers what they report.

use super::checks::{Checks, Reports};
use super::fold::{self, Occurrence};
use super::objects::Objects;
use super::{Effect, Finding, Rule, RuleSet, Scope, Target};
use crate::analysis::diff::Comparer;
use crate::analysis::owners::{Owner, Owners};
use crate::common::{Memo, Result};
use crate::input::cluster::Configuration;
use crate::model::cvo::{Hop, Loaded, Transition};
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

/// A side says which payload of the hop is checked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Target,
    /// The outgoing payload is checked alone, to learn which findings are old.
    Outgoing,
}

/// This says for which clusters a payload is checked. Results are cached by it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Case {
    configuration: Configuration,
    can_be_updated: bool,
}

/// A pass takes some checks over one payload of the hop, and remembers what they report.
struct Pass {
    side: Side,
    checks: Checks,
    of_objects: Memo<Case, Result<Reports>>,
    of_whole: Memo<Case, Result<Reports>>,
}

impl Pass {
    fn new(side: Side, checks: Checks) -> Self {
        Self {
            side,
            checks,
            of_objects: Memo::default(),
            of_whole: Memo::default(),
        }
    }
}

/// A linter checks one hop, for any number of clusters, which share its results.
pub struct Linter {
    pub hop: Arc<Hop>,
    pub comparer: Comparer,
    pub rule_set: RuleSet,
    over_target: Pass,
    cert_dir: Option<String>,
    target_owners: OnceLock<Owners>,
    outgoing_owners: OnceLock<Owners>,
    by_scope: Memo<(Side, Scope), Result<Arc<[Finding]>>>,
}

impl Linter {
    /// Makes a linter with all the rules of a rule set.
    pub fn new(hop: &Arc<Hop>, rule_set: RuleSet) -> Self {
        Self {
            hop: hop.clone(),
            comparer: Comparer::new(&hop.from, &hop.to),
            rule_set,
            over_target: Pass::new(Side::Target, Checks::new(Rule::all(), rule_set)),
            cert_dir: None,
            target_owners: OnceLock::new(),
            outgoing_owners: OnceLock::new(),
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
            over_target: Pass::new(Side::Target, Checks::new(rules, RuleSet::NEWEST)),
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
        self.by_scope.get(&(Side::Target, scope.clone()), || {
            self.findings_of(&self.over_target, scope)
        })
    }

    /// Returns the outgoing payload's counterparts of the target's findings. Its other findings may
    /// be missing, since looking for them would double the work.
    pub fn outgoing_counterparts(&self, scope: &Scope) -> Result<Arc<[Finding]>> {
        self.by_scope.get(&(Side::Outgoing, scope.clone()), || {
            let checks = Checks::that_could_repeat(&self.findings(scope)?, self.rule_set);
            self.findings_of(&Pass::new(Side::Outgoing, checks), scope)
        })
    }

    fn findings_of(&self, pass: &Pass, scope: &Scope) -> Result<Arc<[Finding]>> {
        let reports = self.reports_in_each_configuration(pass, scope)?;
        let mut occurrences = Vec::new();
        for (configuration, reports) in reports.iter().enumerate() {
            occurrences.extend(
                reports
                    .iter()
                    .flat_map(|some| some.iter())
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

    /// Returns what the checks report, configuration by configuration.
    fn reports_in_each_configuration(
        &self,
        pass: &Pass,
        scope: &Scope,
    ) -> Result<Vec<[Reports; 2]>> {
        let mut cases = Vec::new();
        for configuration in &scope.configurations {
            let can_be_updated = !scope.not_updated.contains(&configuration.feature_set);
            cases.push(Case {
                configuration: configuration.clone(),
                can_be_updated,
            });
        }
        let of_whole: Vec<Result<Reports>> = cases
            .par_iter()
            .with_max_len(1)
            .map(|case| pass.of_whole.get(case, || self.check_whole(pass, case)))
            .collect();
        // Configurations share most objects. Checked in parallel, each would repeat the others' work.
        let mut all = Vec::new();
        for (case, of_whole) in cases.iter().zip(of_whole) {
            all.push([
                of_whole?,
                pass.of_objects
                    .get(case, || self.check_each_object(pass, case))?,
            ]);
        }
        Ok(all)
    }

    fn check_whole(&self, pass: &Pass, case: &Case) -> Result<Reports> {
        let transition = self.hop.transition(&case.configuration)?;
        let Some(loaded) = self.checked_payload(pass.side, case, &transition) else {
            return Ok(Reports::default());
        };
        let in_default = self.hop.transition(&Configuration {
            profile: case.configuration.profile.clone(),
            ..Configuration::default()
        })?;
        let is_target = pass.side == Side::Target;
        let target = Target {
            objects: Objects::new(loaded),
            default: if is_target {
                &in_default.after
            } else {
                &in_default.before
            },
            transition: (is_target && self.outgoing_knows(case)).then_some(&transition),
            outgoing: self
                .compared_payload(pass.side, case, &transition)
                .map(Objects::new),
            can_be_updated: case.can_be_updated || !is_target,
            cert_dir: self.cert_dir.as_deref(),
            rule_set: self.rule_set,
        };
        Ok(pass.checks.check_whole(&target))
    }

    fn check_each_object(&self, pass: &Pass, case: &Case) -> Result<Reports> {
        let transition = self.hop.transition(&case.configuration)?;
        let Some(loaded) = self.checked_payload(pass.side, case, &transition) else {
            return Ok(Reports::default());
        };
        let outgoing = self.compared_payload(pass.side, case, &transition);
        Ok(pass
            .checks
            .check_each_object(loaded, outgoing, &self.comparer))
    }

    /// Returns the payload to check. The outgoing one has no clusters in a feature set that it lacks.
    fn checked_payload<'a>(
        &self,
        side: Side,
        case: &Case,
        transition: &'a Transition,
    ) -> Option<&'a Loaded> {
        match side {
            Side::Target => Some(&transition.after),
            Side::Outgoing => self.outgoing_knows(case).then_some(&transition.before),
        }
    }

    /// Returns the payload that rules compare the target with, if both know the feature set.
    fn compared_payload<'a>(
        &self,
        side: Side,
        case: &Case,
        transition: &'a Transition,
    ) -> Option<&'a Loaded> {
        let target_knows = self
            .hop
            .to
            .release
            .knows_feature_set(&case.configuration.feature_set);
        let is_update = side == Side::Target && self.hop.has_outgoing;
        (is_update && self.outgoing_knows(case) && target_knows).then_some(&transition.before)
    }

    fn outgoing_knows(&self, case: &Case) -> bool {
        self.hop
            .from
            .release
            .knows_feature_set(&case.configuration.feature_set)
    }
}
