use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule};

pub static RULE: Rule = Rule {
    name: "capability-without-manifest",
    level: Level::Warning,
    needs_from: true,
    summary: "A new capability is on no manifest.",
    details: "Only a manifest can carry a new capability over to clusters that do not ask for it, so those clusters \
        lose the feature in silence.",
    quiet: "The outgoing operator forces the capability on.",
    fix: "put the capability on a manifest that every cluster with the feature already has",
    incidents: "OCPBUGS-20321",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let (target, Some(transition)) = (configuration.target, configuration.transition) else {
        return;
    };
    for name in target
        .known
        .difference(&transition.before.payload.release.capabilities)
    {
        let is_on_a_manifest = target
            .reading
            .manifests
            .iter()
            .any(|manifest| manifest.steering.capabilities.contains(name));
        if !is_on_a_manifest && transition.unconditional_cause(name).is_none() {
            let message = format!(
                "the new capability `{name}` is on no manifest, so clusters that do not ask for it lose the feature"
            );
            hits.push(
                Hit::general(target.payload.version_location.clone(), message)
                    .about(name)
                    .when([].into(), [name.clone()].into()),
            );
        }
    }
}
