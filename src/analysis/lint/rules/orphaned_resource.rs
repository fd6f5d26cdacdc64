use crate::analysis::lint::dependencies::{self, Dependency};
use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule};
use crate::common::resource::kind;
use crate::input::payload::Manifest;
use crate::model::cvo::{Loaded, Task};
use foldhash::HashSet;
use std::cell::LazyCell;
use std::sync::Arc;

pub static RULE: Rule = Rule {
    name: "orphaned-resource",
    level: Level::Error,
    needs_from: true,
    summary: "A resource leaves the payload without a tombstone.",
    details: "The operator deletes nothing unasked, so updated clusters keep the object, unmanaged. It is an error for \
        a webhook configuration, which goes on intercepting requests, and otherwise a warning.",
    quiet: "Its Namespace or CRD is deleted, it was itself a tombstone, or a cluster-scoped object only gained or lost \
        a misplaced namespace. A tombstone for other configurations is left to tombstone-coverage.",
    fix: "keep its manifest for one more release, with `release.openshift.io/delete: \"true\"`",
    incidents: "OCPBUGS-74368, OCPBUGS-23467",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    for old in left_behind(configuration) {
        let is_webhook = old.id.is_any(kind::WEBHOOK_CONFIGURATIONS);
        if is_webhook
            || !configuration
                .target
                .reading
                .with_id(&old.id)
                .any(|manifest| manifest.steering.is_tombstone())
        {
            let message = format!(
                "{} is no longer applied, and has no tombstone",
                old.id.short()
            );
            let hit = Hit::new(
                old,
                old.name_location("updated clusters keep this, unmanaged"),
                message,
            );
            hits.push(
                with_successor(hit, old, configuration.target).unless(is_webhook, Level::Warning),
            );
        }
    }
}

/// Where the target still has the manifest for other clusters, making that a tombstone would delete it on those too.
fn with_successor(hit: Hit, old: &Task, target: &Loaded) -> Hit {
    let live = target
        .reading
        .with_id(&old.id)
        .filter(|manifest| !manifest.steering.is_tombstone());
    let is_renewed = |manifest: &&Arc<Manifest>| manifest.file.name == old.file.name;
    let Some((successor, dropped)) = live
        .max_by_key(is_renewed)
        .and_then(|new| Some((new, target.dropped(new)?)))
    else {
        return hit;
    };
    hit.related(successor.annotation_location(&dropped.key(), format!("now left out: {dropped}")))
        .fix("apply the manifest to these clusters again, or add a tombstone for their profiles and feature sets alone")
}

/// The outgoing objects that the target neither applies nor gets rid of.
pub fn left_behind<'a>(configuration: &Context<'a>) -> Vec<&'a Task> {
    let (target, Some(outgoing)) = (configuration.target, configuration.outgoing) else {
        return Vec::new();
    };
    let without_namespaces = LazyCell::new(|| {
        target
            .tasks
            .iter()
            .map(|task| task.id.without_namespace())
            .collect::<HashSet<_>>()
    });
    let is_looked_after = |old: &Task| {
        let goes_with = |holder: Dependency| target.tombstones_with_id(&holder.id).next().is_some();
        target.with_id(&old.id).any(|task| target.can_apply(task))
            || dependencies::to_be_created(old, outgoing).any(goes_with)
            || (outgoing.is_cluster_scoped(&old.id)
                && without_namespaces.contains(&old.id.without_namespace()))
    };
    outgoing
        .live()
        .filter(|old| !is_looked_after(old))
        .collect()
}
