use crate::analysis::lint::subjects::ClusterUpdate;
use crate::analysis::lint::{Check, Effect, Fault, Faults, Group, Level, Rule, RuleSet};
use crate::common::release::FeatureSet;
use crate::model::cvo::Precondition;
use crate::model::cvo::refusals;

pub static RULE: Rule = Rule {
    name: "refused-update",
    group: Group::Update,
    level: Level::Error,
    since: RuleSet::V1,
    needs_from: true,
    effect: Effect::RefusesUpdate,
    summary: "The outgoing operator refuses this update for this cluster.",
    details: "The update fails one of the checks that the outgoing operator makes before it \
        starts: it is a rollback, it skips a minor release, or the cluster has unmanaged \
        overrides or a `*NoUpgrade` feature set. With `--force` the finding is a note.",
    why: "The update does not start. The rest of the report shows what it would do if it were \
        forced.",
    fix: "meet the precondition, or force the update",
    checks: &[Check::ClusterUpdate(check)],
    ..Rule::DEFAULTS
};

/// This is how the report speaks of one precondition.
struct Wording {
    about: &'static str,
    reason: String,
    fix: &'static str,
}

fn check(update: &ClusterUpdate<'_>, faults: &mut Faults) {
    let ClusterUpdate {
        hop,
        cluster,
        previous_version,
    } = *update;
    for precondition in refusals(hop, cluster, previous_version) {
        let wording = wording(precondition, &cluster.configuration.feature_set);
        let verb = if cluster.force {
            "would refuse, unless forced,"
        } else {
            "refuses"
        };
        let message = format!("the operator {verb} {hop}: {}", wording.reason);
        let fault = Fault::of_release(hop.to.version_location.clone(), message)
            .about(wording.about)
            .fix(wording.fix);
        faults.push(if cluster.force {
            fault.informational()
        } else {
            fault
        });
    }
}

fn wording(precondition: Precondition, feature_set: &FeatureSet) -> Wording {
    match precondition {
        Precondition::Rollback => Wording {
            about: "rollback",
            reason: "it is a rollback".into(),
            fix: "only the cluster's previous version, in the same minor, is allowed",
        },
        Precondition::GiantHop => Wording {
            about: "giant-hop",
            reason: "it skips a release".into(),
            fix: "go one minor at a time: give `diff` each payload on the way",
        },
        Precondition::NoUpgradeFeatureSet => Wording {
            about: "feature-set",
            reason: format!("the feature set {feature_set} makes the cluster not upgradeable"),
            fix: "such a cluster takes patch updates only; install a new one",
        },
        Precondition::Overrides => Wording {
            about: "overrides",
            reason: "the cluster has unmanaged overrides".into(),
            fix: "remove them from the ClusterVersion's `spec.overrides`",
        },
    }
}
