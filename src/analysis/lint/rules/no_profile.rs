use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Hit, Rule};
use crate::common::release::Behaviour;
use crate::input::payload::{Annotations, Manifest};
use crate::model::cvo::Loaded;

pub static RULE: Rule = Rule {
    name: "no-profile",
    level: Level::Warning,
    needs_from: false,
    summary: "No cluster gets a manifest, because it includes no profile.",
    details: "The operator drops a manifest, or a tombstone, on which no `include.release.openshift.io/*` annotation \
        is exactly \"true\".",
    quiet: "It is one of the payload's FeatureGate listings, has `release.openshift.io/bootstrap-required`, or is in a \
        `*-hypershift` file: others consume those.",
    fix: "add `include.release.openshift.io/self-managed-high-availability: \"true\"` and the other profiles that it \
        is for, or remove the manifest",
    incidents: "OCPBUGS-77762, OCPBUGS-60032",
    check: Check::Manifest(check),
};

fn check(manifest: &Manifest, target: &Loaded, hits: &mut Vec<Hit>) {
    let steering = &manifest.steering;
    if !steering.profiles.is_empty() || !target.does(Behaviour::SelectsByProfile) {
        return;
    }
    let is_for_others = !manifest.gate_listing().is_empty()
        || steering
            .get("release.openshift.io/bootstrap-required")
            .is_some()
        || manifest.file.name.to_lowercase().contains("-hypershift.");
    if !is_for_others
        && !matches!(
            steering.seen_by(&target.operator.release),
            Annotations::HiddenBy(_)
        )
    {
        let message = format!(
            "{} includes no profile, so no cluster gets it",
            manifest.id.short()
        );
        hits.push(Hit::new(
            manifest,
            manifest.field_location("metadata.annotations", ""),
            message,
        ));
    }
}
