//! Which findings a report shows, and at what level.

use super::{Judged, LintPolicy, implicit_capability};
use crate::analysis::lint::finding::{Bite, Finding, Level};
use crate::common::release::Release;
use crate::input::cluster::Cluster;
use crate::model::cvo::Leg;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::HashMap;

/// Who the findings are for.
pub struct Audience<'a> {
    pub config: &'a LintPolicy,
    pub judged: &'a Judged,
    pub cluster: &'a Cluster,
    pub step: &'a Leg,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Sifted {
    pub findings: Vec<Finding>,
    /// How many more the outgoing payload already had. Only `diff` leaves those out.
    pub inherited: usize,
    /// How many more the configuration file hides.
    pub suppressed: usize,
}

impl Audience<'_> {
    /// `outgoing` holds the findings that count as old.
    pub fn sift<'f>(
        &self,
        findings: impl Iterator<Item = &'f Finding>,
        outgoing: &[Finding],
    ) -> Sifted {
        let old: HashMap<&str, &Finding> = outgoing
            .iter()
            .map(|finding| (finding.fingerprint.as_str(), finding))
            .collect();
        let release = &self.step.transition.before.operator.release;
        let mut sifted = Sifted::default();
        for finding in findings {
            match (
                self.config.level_of(finding),
                old.get(finding.fingerprint.as_str()),
            ) {
                (None, _) => sifted.suppressed += 1,
                (_, Some(old)) if covers(old, finding, release) => sifted.inherited += 1,
                (Some(level), old) => {
                    let mut shown = self.for_cluster(finding, level);
                    let grown = |old: &&Finding| {
                        format!(
                            "it has grown: in the outgoing release it bit {} ({})",
                            old.bites, old.level
                        )
                    };
                    shown.notes.extend(old.map(grown));
                    sifted.findings.push(shown);
                }
            }
        }
        sifted
    }

    fn for_cluster(&self, finding: &Finding, level: Level) -> Finding {
        let mut shown = Finding {
            level,
            ..finding.clone()
        };
        if !self.cluster.is_described || finding.configurations.is_empty() {
            return shown;
        }
        // A capability is gained by the clusters that lack it beforehand.
        let state = if finding.rule == implicit_capability::RULE.name {
            &self.step.before
        } else {
            &self.step.after
        };
        let bites = |bite: &&Bite| {
            self.judged.settings[bite.setting] == self.cluster.configuration
                && bite.condition.holds_for(&state.enabled)
        };
        match finding
            .configurations
            .iter()
            .filter(bites)
            .map(|bite| bite.level)
            .max()
        {
            Some(here) if here == finding.level => {}
            Some(here) => shown.level = here.min(level),
            None => {
                (shown.level, shown.is_elsewhere) = (Level::Note, true);
                shown
                    .notes
                    .push("it does not bite the cluster that was described".into());
            }
        }
        shown
    }
}

/// Whether an old finding was as bad, in every configuration that the outgoing release had.
fn covers(old: &Finding, new: &Finding, outgoing: &Release) -> bool {
    let was_bitten = |bite: &Bite| {
        let same = |old: &Bite| {
            old.setting == bite.setting
                && old.level >= bite.level
                && old.condition.includes(&bite.condition)
        };
        !outgoing.knows_feature_set(&bite.feature_set) || old.configurations.iter().any(same)
    };
    new.items.is_subset(&old.items) && new.configurations.iter().all(was_bitten)
}
