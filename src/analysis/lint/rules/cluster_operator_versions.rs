use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule, components};

pub static RULE: Rule = Rule {
    name: "cluster-operator-versions",
    level: Level::Error,
    needs_from: false,
    summary: "A ClusterOperator manifest lists no versions.",
    details: "The operator waits until the live object reports the manifest's `status.versions`, and fails the task if \
        there are none.",
    quiet: "The manifest is a tombstone.",
    fix: "add `status.versions` with the name `operator` and the version `0.0.1-snapshot`",
    incidents: "",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    for task in components::cluster_operators(configuration.target)
        .filter(|task| task.object.at("status.versions").items().is_empty())
    {
        let message = format!(
            "{} lists no `status.versions`, so its task always fails",
            task.id.short()
        );
        hits.push(Hit::new(task, task.field_location("status", ""), message));
    }
}
