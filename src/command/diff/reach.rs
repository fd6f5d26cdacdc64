//! Separates what affects Default clusters from what affects only other feature sets.

use crate::analysis::lint::{Finding, Level, Scope};
use crate::common::release::FeatureSet;
use crate::common::words;
use crate::input::cluster::Cluster;

/// Tells whether a report has both sides to separate. A described cluster's findings are already levelled for it.
pub fn has_both_sides(scope: &Scope, cluster: &Cluster) -> bool {
    !cluster.is_described && scope.feature_sets.contains(&FeatureSet::default())
}

/// Tells whether a finding has its level only in feature sets other than Default.
pub fn spares_default(finding: &Finding) -> bool {
    let worst = finding.configurations.iter().map(|each| each.level).max();
    level_in_default(finding) != worst
}

fn level_in_default(finding: &Finding) -> Option<Level> {
    let default = FeatureSet::default();
    let all = finding.configurations.iter();
    let in_default = all.filter(|each| each.feature_set == default);
    in_default.map(|each| each.level).max()
}

/// Names the feature sets that findings which spare Default are in.
pub fn other_feature_sets<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> &'static str {
    let default = FeatureSet::default();
    let mut all = findings.into_iter().flat_map(|f| &f.configurations);
    if all.all(|each| each.feature_set.blocks_minor_updates() || each.feature_set == default) {
        "previews"
    } else {
        "other feature sets"
    }
}

/// Counts findings for Default clusters first. One that is milder there than elsewhere counts on both sides.
pub fn tally(findings: &[Finding]) -> String {
    let (others, default): (Vec<&Finding>, Vec<&Finding>) =
        findings.iter().partition(|finding| spares_default(finding));
    if others.is_empty() {
        return Finding::tally(findings);
    }
    let mut in_default: Vec<Level> = default.iter().map(|finding| finding.level).collect();
    for finding in &others {
        in_default.extend(level_in_default(finding).map(|level| level.min(finding.level)));
    }
    let in_others: Vec<Level> = others.iter().map(|finding| finding.level).collect();
    format!(
        "{} for Default clusters; {} for {} only",
        count_levels(&in_default),
        count_levels(&in_others),
        other_feature_sets(others)
    )
}

fn count_levels(levels: &[Level]) -> String {
    let mut parts = Vec::new();
    for level in Level::WORST_FIRST {
        let number = levels.iter().filter(|&&each| each == level).count();
        if number > 0 {
            parts.push(words::count(number, level.name()));
        }
    }
    if parts.is_empty() {
        return "no findings".into();
    }
    parts.join(", ")
}
