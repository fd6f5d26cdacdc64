use crate::analysis::lint::{Check, Fault, Faults, Group, Level, Live, Rule, RuleSet};
use crate::common::words;
use crate::model::objects::{Field, NetworkPolicy, View};
use std::collections::BTreeSet;

pub static RULE: Rule = Rule {
    name: "named-policy-port",
    group: Group::Wiring,
    level: Level::Warning,
    since: RuleSet::V2,
    summary: "A NetworkPolicy gives a port by name.",
    details: "An ingress or egress rule of a NetworkPolicy has a `port` that is a name and not a \
        number.",
    why: "OVN-Kubernetes, the default network plugin, does not honour named ports. The rule then \
        does not allow or limit what its author meant.",
    fix: "write the container port's number",
    incidents: "OCPBUGS-86034, OCPBUGS-99492",
    checks: &[Check::Object(check)],
    ..Rule::DEFAULTS
};

fn check(live: &Live<'_>, faults: &mut Faults) {
    let Some(policy) = NetworkPolicy::of(live.manifest) else {
        return;
    };
    let mut named = policy.ports();
    named.retain(|port| !port.text().is_empty());
    let Some(first) = named.first() else { return };
    let names: BTreeSet<&str> = named.iter().map(Field::text).collect();
    let message = format!(
        "{} gives {} as a port, and OVN-Kubernetes takes only numbers",
        live.manifest.id.short(),
        words::all_of(names.iter().map(words::quoted))
    );
    faults.push(Fault::in_field(first, message).items(names));
}
