use crate::analysis::lint::{Check, Fault, Faults, Group, Level, Rule, RuleSet, Target};
use crate::model::objects::{Alert, PrometheusRule, View};
use foldhash::HashSet;

pub static RULE: Rule = Rule {
    name: "alert-namespace",
    group: Group::Conventions,
    level: Level::Note,
    since: RuleSet::V2,
    needs_from: true,
    summary: "A new alert may not say which namespace it comes from.",
    details: "An alert that the outgoing payload lacks has no `namespace` label, and its \
        expression does not hold the word `namespace`.",
    why: "Administrators route and silence alerts by namespace, and tell by it whether an alert \
        is from the platform. The metric may still carry the label, so this is only a note.",
    quiet: "The outgoing payload has an alert of that name.",
    fix: "keep the `namespace` label in the expression, or add it under `labels`",
    incidents: "OCPBUGS-1068, and the alerting consistency enhancement in openshift/enhancements",
    checks: &[Check::Configuration(check)],
    ..Rule::DEFAULTS
};

fn check(target: &Target<'_>, faults: &mut Faults) {
    let Some(outgoing) = &target.outgoing else {
        return;
    };
    let mut old_names = HashSet::default();
    let old_manifests = outgoing.loaded.reading.manifests.iter();
    for rules in old_manifests.filter_map(|manifest| PrometheusRule::of(manifest)) {
        old_names.extend(rules.alerts().iter().map(|alert| alert.name().text()));
    }
    for (task, rules) in target.objects.all::<PrometheusRule>() {
        for alert in rules.alerts() {
            let name = alert.name();
            if !old_names.contains(name.text()) && !has_namespace(&alert) {
                let message = format!(
                    "the new alert {} in {} may have no `namespace` label",
                    name.text(),
                    task.id.short()
                );
                faults.push(Fault::in_field(&name, message).items([name.text()]));
            }
        }
    }
}

fn has_namespace(alert: &Alert<'_>) -> bool {
    let mut words = alert
        .expression()
        .split(|c: char| !c.is_alphanumeric() && c != '_');
    alert.label("namespace").is_set() || words.any(|word| word == "namespace")
}
