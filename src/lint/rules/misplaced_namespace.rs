use crate::finding::Level;
use crate::lint::{Check, Configuration, Hit, Rule};

pub static RULE: Rule = Rule {
    name: "misplaced-namespace",
    level: Level::Warning,
    needs_from: false,
    summary: "A cluster-scoped object names a namespace.",
    details: "The API server drops the namespace, so the operator sees a difference and rewrites the object on every \
        pass.",
    quiet: "The manifest is a tombstone.",
    fix: "remove `metadata.namespace`",
    incidents: "Bug 1961538",
    check: Check::Configuration(check),
};

fn check(configuration: &Configuration<'_>, hits: &mut Vec<Hit>) {
    let target = configuration.target;
    for task in target.live().filter(|task| !task.id.namespace.is_empty() && target.is_cluster_scoped(&task.id)) {
        let message = format!("{} is cluster-scoped, and names a namespace", task.id.short());
        hits.push(Hit::new(task, task.field_spot("metadata.namespace", ""), message));
    }
}
