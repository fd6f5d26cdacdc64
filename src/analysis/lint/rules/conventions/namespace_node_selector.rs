use crate::analysis::lint::{Check, Fault, Faults, Group, Level, Live, Remedy, Rule, RuleSet};
use crate::model::objects::Pod;

pub static RULE: Rule = Rule {
    name: "namespace-node-selector",
    group: Group::Conventions,
    level: Level::Warning,
    since: RuleSet::V2,
    summary: "The cluster's default node selector would be added to a control-plane pod.",
    details: "A workload asks for control-plane nodes, and its Namespace lacks the annotation \
        `openshift.io/node-selector`.",
    why: "If an administrator sets a default node selector, admission adds it to the pod's own. \
        No node may match both, and the pod then stays pending.",
    quiet: "The Namespace has the annotation, even with an empty value.",
    fix: "annotate the Namespace with `openshift.io/node-selector: \"\"`",
    incidents: "OCPBUGS-54179",
    checks: &[Check::Pod(check)],
    ..Rule::DEFAULTS
};

fn check(pod: &Pod<'_>, live: &Live<'_>, faults: &mut Faults) {
    let (Some(namespace), Some(pin)) = (&live.namespace, pod.control_plane_pin()) else {
        return;
    };
    let selector = namespace.annotation("openshift.io/node-selector");
    if !selector.is_set() {
        let message = format!(
            "{} has no node selector of its own, so the cluster's default is added to the pods of {}",
            namespace.0.id.short(),
            pod.workload.id.short()
        );
        let remedy = Remedy::safe(RULE.fix).set(namespace.0, selector.path.clone(), "");
        let pinned = pod
            .workload
            .key_location(&pin.path)
            .labelled("these pods must run on the control plane");
        faults.push(
            Fault::in_field(&selector, message)
                .requiring(&pod.workload.steering.capabilities)
                .related(pinned)
                .remedy(remedy),
        );
    }
}
