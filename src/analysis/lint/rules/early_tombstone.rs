use crate::analysis::lint::dependencies::Rights;
use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule, components};
use crate::common::resource::kind;
use std::cell::LazyCell;

pub static RULE: Rule = Rule {
    name: "early-tombstone",
    level: Level::Warning,
    needs_from: true,
    summary: "RBAC or a ServiceAccount is deleted while an outgoing workload still uses it.",
    details: "The tombstone comes before that component's ClusterOperator, so the old pods lose their rights before \
        the new ones run.",
    quiet: "The workload is deleted too.",
    fix: "rename the tombstone's file, so that it follows the component's ClusterOperator",
    incidents: "OCPBUGS-16905",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let (target, Some(outgoing)) = (configuration.target, configuration.outgoing) else {
        return;
    };
    let rights = LazyCell::new(|| Rights::of(outgoing));
    let tombstones = target
        .tasks
        .iter()
        .filter(|task| task.id.group == kind::RBAC || task.id.is(kind::SERVICE_ACCOUNT));
    for tombstone in
        tombstones.filter(|task| target.is_tombstone(task) && outgoing.find(&task.id).is_some())
    {
        let users = rights.users(&tombstone.id).iter();
        for workload in
            users.filter(|workload| target.tombstones_with_id(&workload.id).next().is_none())
        {
            if components::replaced_after(workload, target)
                .is_some_and(|replaced| target.precedes(tombstone, replaced))
            {
                let message = format!(
                    "{} is deleted while the outgoing {} still uses it",
                    tombstone.id.short(),
                    workload.id.short()
                );
                hits.push(
                    Hit::new(tombstone, tombstone.name_location("deleted here"), message)
                        .related(workload.name_location("while this still runs")),
                );
            }
        }
    }
}
