use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule};
use crate::common::release::kubernetes;
use crate::common::resource::{ResourceId, kind};
use crate::model::cvo::Task;

pub static RULE: Rule = Rule {
    name: "unserved-api-version",
    level: Level::Error,
    needs_from: false,
    summary: "A manifest's API version is not served when the manifest is reached.",
    details: "For a custom resource, the payload's CRD decides. For a built-in kind, Kubernetes does: the outgoing \
        release's if the manifest precedes the kube-apiserver ClusterOperator, and else the target's.",
    quiet: "The manifest is a tombstone.",
    fix: "use a version that is served at that point of the update, and afterwards",
    incidents: "Bug 1955418",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    for task in configuration.target.live() {
        if let Some(server) =
            by_kubernetes(task, configuration).or_else(|| by_definition(task, configuration))
        {
            let message = format!(
                "{} is {}, which {server} does not serve",
                task.id.short(),
                task.api_version()
            );
            hits.push(
                Hit::new(task, task.field_location("apiVersion", ""), message)
                    .items([task.api_version()]),
            );
        }
    }
}

fn by_kubernetes(task: &Task, configuration: &Context<'_>) -> Option<String> {
    let (served, target) = (
        kubernetes::served_by(task.api_version(), &task.id.kind)?,
        configuration.target,
    );
    let api_server = target.find(&ResourceId::new(
        kind::CLUSTER_OPERATOR,
        "",
        "kube-apiserver",
    ));
    let is_early = api_server.is_some_and(|api_server| target.precedes(task, api_server));
    let running = configuration
        .outgoing
        .filter(|_| is_early && !configuration.is_refused)
        .unwrap_or(target);
    let minor = running.operator.release.kubernetes_minor();
    (!served.contains(&minor)).then(|| format!("Kubernetes 1.{minor}"))
}

fn by_definition(task: &Task, configuration: &Context<'_>) -> Option<String> {
    let definition = configuration.target.definition_of(&task.id)?;
    let is_early = !configuration.is_refused && configuration.target.precedes(task, definition);
    let outgoing = configuration.had(&definition.id).filter(|_| is_early);
    let serves = |definition: &Task| {
        let spec = &definition.object["spec"];
        spec["versions"].find("name", task.version())["served"].is_true()
            || spec["version"].text() == task.version()
    };
    let whose = if outgoing.is_some() {
        "the outgoing "
    } else {
        ""
    };
    (!serves(outgoing.unwrap_or(definition))).then(|| format!("{whose}{}", definition.id.short()))
}
