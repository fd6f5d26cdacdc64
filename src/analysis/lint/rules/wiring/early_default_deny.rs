use crate::analysis::lint::objects::Objects;
use crate::analysis::lint::{Check, Fault, Faults, Group, Level, Rule, RuleSet, Target};
use crate::common::resource::{ResourceId, kind};
use crate::model::cvo::Task;
use crate::model::objects::{CredentialsRequest, Namespace, NetworkPolicy, Pod, View};

pub static RULE: Rule = Rule {
    name: "early-default-deny",
    group: Group::Wiring,
    level: Level::Warning,
    since: RuleSet::V1,
    needs_from: true,
    summary: "A new default-deny NetworkPolicy cuts off the pods that still run.",
    details: "A new NetworkPolicy selects every pod and has no rules. It comes before the \
        policies that allow the traffic of the outgoing pods, and before their component's \
        ClusterOperator. The rule also covers a namespace of operands: one in which the outgoing \
        payload has no workload, but has a ServiceAccount, Service or ServiceMonitor, or the \
        Secret of a CredentialsRequest.",
    why: "The old pods lose their network in the middle of the update. If one of them must act \
        for the update to go on, the update is stuck.",
    quiet: "The namespace is new, or the pods use the host's network. For a namespace of \
        operands, the rule is quiet if a policy with rules is already there, or the Namespace \
        has a run level.",
    fix: "rename the files, so that the allow policies come first, or the default deny follows \
        the ClusterOperator",
    incidents: "OCPBUGS-58368, TRT-2657",
    checks: &[Check::Configuration(check)],
    ..Rule::DEFAULTS
};

fn check(target: &Target<'_>, faults: &mut Faults) {
    let Some(outgoing) = &target.outgoing else {
        return;
    };
    for (deny, policy) in target.objects.all::<NetworkPolicy>() {
        if !policy.denies_all() || target.had(&deny.id).is_some() {
            continue;
        }
        let mut workloads = outgoing.all::<Pod>();
        workloads.retain(|(workload, _)| workload.id.namespace == deny.id.namespace);
        let allowing = policies_in_force(deny, target);
        for (workload, pod) in &workloads {
            let is_allowed = pod.uses_host_network()
                || allowing.iter().any(|policy| policy.selects(pod.labels()));
            let still_runs = target
                .objects
                .replacement_of(workload)
                .is_some_and(|replacement| !target.objects.loaded.precedes(replacement, deny));
            if still_runs && !is_allowed {
                let fault = fault(
                    deny,
                    &format!("the outgoing {}", workload.id.short()),
                    "its",
                );
                faults.push(fault.related(workload.name_location("while this still runs")));
            }
        }
        if workloads.is_empty()
            && allowing.is_empty()
            && target.rule_set >= RuleSet::V2
            && cuts_off_operands(deny, outgoing, target)
        {
            faults.push(fault(
                deny,
                &format!("the operands in namespace/{}", deny.id.namespace),
                "their",
            ));
        }
    }
}

fn fault(deny: &Task, victims: &str, pronoun: &str) -> Fault {
    let message = format!(
        "{} cuts off {victims} before anything allows {pronoun} traffic",
        deny.id.short()
    );
    Fault::new(deny, deny.name_location("denies everything"), message)
}

/// Returns the policies with rules that are in the namespace when the default deny is applied.
fn policies_in_force<'a>(deny: &Task, target: &Target<'a>) -> Vec<NetworkPolicy<'a>> {
    let mut policies = Vec::new();
    for (task, policy) in target.objects.all::<NetworkPolicy>() {
        if task.id.namespace == deny.id.namespace {
            policies.extend(target.had(&task.id).map(|old| NetworkPolicy::new(old)));
            if target.objects.loaded.precedes(task, deny) {
                policies.push(policy);
            }
        }
    }
    policies.retain(NetworkPolicy::has_rules);
    policies
}

/// Says whether an operator runs pods in the policy's namespace, and has not yet updated them.
fn cuts_off_operands(deny: &Task, outgoing: &Objects<'_>, target: &Target<'_>) -> bool {
    let name = &deny.id.namespace;
    let Some(namespace) = target.had(&ResourceId::new(kind::NAMESPACE, "", name)) else {
        return false;
    };
    let has_accessories = outgoing
        .of_kinds(&[kind::SERVICE_ACCOUNT, kind::SERVICE, kind::SERVICE_MONITOR])
        .iter()
        .any(|task| task.id.namespace == *name);
    let gets_credentials = outgoing
        .all::<CredentialsRequest>()
        .iter()
        .any(|(_, request)| request.secret_namespace().id == namespace.id);
    let was_allowed = outgoing
        .all::<NetworkPolicy>()
        .iter()
        .any(|(task, policy)| task.id.namespace == *name && policy.has_rules());
    let is_updated = target
        .objects
        .cluster_operator_of(deny.file.component())
        .is_some_and(|operator| target.objects.loaded.precedes(operator, deny));
    // The pods of a namespace with a run level tend to use the host's network.
    (has_accessories || gets_credentials)
        && !was_allowed
        && !is_updated
        && !Namespace::new(namespace).has_run_level()
}
