use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule};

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
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let target = configuration.target;
    for task in target
        .live()
        .filter(|task| !task.id.namespace.is_empty() && target.is_cluster_scoped(&task.id))
    {
        let message = format!(
            "{} is cluster-scoped, and names a namespace",
            task.id.short()
        );
        hits.push(Hit::new(
            task,
            task.field_location("metadata.namespace", ""),
            message,
        ));
    }
}
