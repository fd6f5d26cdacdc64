use crate::analysis::lint::{Check, Fault, Faults, Group, Level, Live, Rule, RuleSet};
use crate::model::objects::Pod;

pub static RULE: Rule = Rule {
    name: "priority-class",
    group: Group::Conventions,
    level: Level::Warning,
    since: RuleSet::V2,
    summary: "A pod has none of OpenShift's priority classes.",
    details: "The `priorityClassName` of a pod template is absent, or is neither \
        `openshift-user-critical` nor a name that starts with `system-`.",
    why: "A user's pods can then preempt a part of the platform. OpenShift's end-to-end suite \
        fails such pods.",
    fix: "set `priorityClassName` to `system-cluster-critical`, `system-node-critical` or \
        `openshift-user-critical`",
    incidents: "the priority class test of openshift/origin, and CONVENTIONS.md in \
        openshift/enhancements",
    checks: &[Check::Pod(check)],
    ..Rule::DEFAULTS
};

fn check(pod: &Pod<'_>, _: &Live<'_>, faults: &mut Faults) {
    let class = pod.priority_class();
    if !class.text().starts_with("system-") && class.text() != "openshift-user-critical" {
        let message = format!(
            "the pods of {} have none of OpenShift's priority classes",
            pod.workload.id.short()
        );
        faults.push(Fault::in_field(&class, message));
    }
}
