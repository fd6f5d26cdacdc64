use crate::analysis::lint::subjects::ClusterUpdate;
use crate::analysis::lint::{Check, Fault, Faults, Group, Level, Rule, RuleSet};
use crate::model::cvo;

pub static RULE: Rule = Rule {
    name: "skipped-minor",
    group: Group::Update,
    level: Level::Warning,
    since: RuleSet::V2,
    needs_from: true,
    summary: "The update skips a minor release, and the outgoing operator does not refuse it.",
    details: "The target is more than one minor ahead. An operator older than 4.19 has no check \
        for that, and starts the update.",
    why: "Such an update is not supported. The tombstones, migrations and admin gates of the \
        skipped release never run, and the API server may move only one minor at a time.",
    quiet: "The operator is 4.19 or later, where this is `refused-update`, or the cluster is \
        hosted.",
    fix: "go one minor at a time: give `diff` each payload on the way",
    checks: &[Check::ClusterUpdate(check)],
    ..Rule::DEFAULTS
};

fn check(update: &ClusterUpdate<'_>, faults: &mut Faults) {
    let hop = update.hop;
    if cvo::skips_a_release_unchecked(hop, update.cluster) {
        let message = format!("{hop} skips a minor release, which is not supported");
        let note = format!("the operator of {} does not refuse it", hop.from.version);
        faults.push(Fault::of_release(hop.to.version_location.clone(), message).note(note));
    }
}
