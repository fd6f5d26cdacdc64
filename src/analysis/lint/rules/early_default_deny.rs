use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule, components};
use crate::common::resource::kind;
use crate::input::payload::object;
use crate::model::cvo::Task;

pub static RULE: Rule = Rule {
    name: "early-default-deny",
    level: Level::Warning,
    needs_from: true,
    summary: "A new default-deny NetworkPolicy cuts off the outgoing pods.",
    details: "It selects every pod and has no rules, and comes before both the policies that allow the outgoing pods' \
        traffic and their component's ClusterOperator.",
    quiet: "The namespace is new, or the pods use the host's network.",
    fix: "rename the files, so that the allow policies come first, or the default deny follows the ClusterOperator",
    incidents: "OCPBUGS-58368",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let target = configuration.target;
    let policies: Vec<&Task> = target
        .live()
        .filter(|task| task.id.is(kind::NETWORK_POLICY))
        .collect();
    for deny in policies
        .iter()
        .filter(|policy| denies_all(policy) && configuration.had(&policy.id).is_none())
    {
        let is_neighbour = |task: &&Task| task.id.namespace == deny.id.namespace;
        for workload in configuration.outgoing_live().filter(is_neighbour) {
            let pod = object::pod_template(&workload.id, &workload.object)
                .filter(|pod| !pod.at("spec.hostNetwork").is_true());
            let Some(pod) = pod else { continue };
            let allows = |policy: &Task| {
                has_rules(policy)
                    && object::selects(
                        policy.object.at("spec.podSelector"),
                        pod.at("metadata.labels"),
                    )
            };
            let is_allowed = policies.iter().copied().filter(is_neighbour).any(|policy| {
                (allows(policy) && target.precedes(policy, deny))
                    || configuration.had(&policy.id).is_some_and(allows)
            });
            if !is_allowed
                && components::replaced_after(workload, target)
                    .is_some_and(|replaced| !target.precedes(replaced, deny))
            {
                let message = format!(
                    "{} cuts off the outgoing {} before anything allows its traffic",
                    deny.id.short(),
                    workload.id.short()
                );
                hits.push(
                    Hit::new(deny, deny.name_location("denies everything"), message)
                        .related(workload.name_location("while this still runs")),
                );
            }
        }
    }
}

fn has_rules(policy: &Task) -> bool {
    !policy.object.at("spec.ingress").is_empty() || !policy.object.at("spec.egress").is_empty()
}

fn denies_all(policy: &Task) -> bool {
    !has_rules(policy)
        && policy
            .object
            .at("spec.podSelector")
            .entries()
            .iter()
            .all(|entry| entry.value.is_empty())
}
