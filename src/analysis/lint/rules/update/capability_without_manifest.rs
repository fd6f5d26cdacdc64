use crate::analysis::lint::{Check, Fault, Faults, Group, Level, Rule, RuleSet, Target};

pub static RULE: Rule = Rule {
    name: "capability-without-manifest",
    group: Group::Update,
    level: Level::Warning,
    since: RuleSet::V1,
    needs_from: true,
    summary: "A new capability is on no manifest.",
    details: "The target knows a capability that the outgoing release did not, and no manifest \
        names it.",
    why: "Only a manifest can carry a new capability over to the clusters that do not ask for \
        it. Without one, those clusters lose a feature that was always on, and are not told.",
    quiet: "The outgoing operator forces the capability on.",
    fix: "put the capability on a manifest that every cluster with the feature already has",
    incidents: "OCPBUGS-20321",
    checks: &[Check::Configuration(check)],
    ..Rule::DEFAULTS
};

fn check(target: &Target<'_>, faults: &mut Faults) {
    let loaded = target.objects.loaded;
    let Some(transition) = target.transition else {
        return;
    };
    let outgoing = &transition.before.payload.release;
    let forced = outgoing.forced_on_update_to(loaded.payload.release.minor);
    for name in loaded.known.difference(&outgoing.capabilities) {
        let is_on_a_manifest = loaded
            .reading
            .manifests
            .iter()
            .any(|manifest| manifest.steering.capabilities.contains(name));
        let is_always_on = forced.contains(name) || loaded.always_enabled.contains(name);
        if !is_on_a_manifest && !is_always_on {
            let message = format!(
                "the new capability `{name}` is on no manifest, so clusters that do not ask for it lose the feature"
            );
            let fault = Fault::of_release(loaded.payload.version_location.clone(), message);
            faults.push(fault.about(name).lacking([name.clone()].into()));
        }
    }
}
