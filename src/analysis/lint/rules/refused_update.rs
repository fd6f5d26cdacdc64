use crate::analysis::lint::finding::{Finding, Level};
use crate::analysis::lint::{Check, Rule};
use crate::input::cluster::Cluster;
use crate::model::cvo::{self, Hop, Precondition};

pub static RULE: Rule = Rule {
    name: "refused-update",
    level: Level::Error,
    needs_from: true,
    summary: "The outgoing operator refuses this update for this cluster.",
    details: "It checks for rollbacks, for hops of more than one minor, and for unmanaged overrides and `*NoUpgrade` \
        feature sets. The update is simulated all the same. With `--force` this is a note.",
    quiet: "",
    fix: "meet the precondition, or force the update",
    incidents: "",
    check: Check::ByCommand,
};

/// `previous` is the version that the cluster ran before the hop's first.
pub fn findings(hop: &Hop, cluster: &Cluster, previous: Option<&str>) -> Vec<Finding> {
    let finding = |precondition| {
        let (about, why, fix) = match precondition {
            Precondition::Rollback => (
                "rollback",
                "it is a rollback".into(),
                "only the cluster's previous version, in the same minor, is allowed",
            ),
            Precondition::GiantHop => (
                "giant-hop",
                "it skips a release".into(),
                "go one minor at a time: give `diff` each payload on the way",
            ),
            Precondition::NoUpgradeFeatureSet => {
                let why = format!(
                    "the feature set {} makes the cluster not upgradeable",
                    cluster.configuration.feature_set
                );
                (
                    "feature-set",
                    why,
                    "such a cluster takes patch updates only; install a new one",
                )
            }
            Precondition::Overrides => (
                "overrides",
                "the cluster has unmanaged overrides".into(),
                "remove them from the ClusterVersion's `spec.overrides`",
            ),
        };
        let (verb, level) = if cluster.force {
            ("would refuse, unless forced,", Level::Note)
        } else {
            ("refuses", RULE.level)
        };
        let finding = RULE
            .finding(
                format!("the operator {verb} {hop}: {why}"),
                hop.to.version_location.place(),
            )
            .about(None, about);
        Finding {
            level,
            is_aside: cluster.force,
            fix: fix.into(),
            ..finding
        }
    };
    cvo::refusals(hop, cluster, previous)
        .into_iter()
        .map(finding)
        .collect()
}
