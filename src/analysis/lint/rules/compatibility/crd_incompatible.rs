use crate::analysis::crd_changes::{CrdChange, CrdChangeKind, crd_changes};
use crate::analysis::lint::{Changed, Check, Fault, Faults, Group, Level, Rule, RuleSet};
use crate::common::resource::kind;
use crate::common::words;

pub static RULE: Rule = Rule {
    name: "crd-incompatible",
    group: Group::Compatibility,
    level: Level::Warning,
    since: RuleSet::V2,
    needs_from: true,
    summary: "A CRD's schema changes in a way that can break stored objects or clients.",
    details: "It compares each version that both payloads serve. It is a warning if a field or an enum value is \
        removed, a type changes, or an object that existed requires one more field. It is a note if a minimum or \
        maximum is new or tighter, an enum is new, or `pattern`, `default` or `nullable` differs. A CRD gets one \
        finding, which lists every such change.",
    why: "The API server drops a removed field from stored objects, and refuses writes that the old schema allowed. \
        Clients and GitOps repositories that worked before the update can fail after it.",
    quiet: "The change is inside a new field, or only allows more. The parent of a removed field is now a map, or \
        preserves unknown fields. Descriptions and CEL rules are not compared.",
    fix: "keep the field as it was and mark it deprecated, or make the change in a new API version",
    incidents: "The checks of openshift/crd-schema-checker and kubernetes-sigs/crdify",
    checks: &[Check::Change(check)],
    ..Rule::DEFAULTS
};

/// So many further changes are spelt out in the notes. The finding's `items` has all of them.
const MOST_NOTES: usize = 20;

fn check(changed: &Changed<'_>, faults: &mut Faults) {
    let (old, new) = (changed.old, changed.new);
    if !new.id.is(kind::CRD) {
        return;
    }
    let mut changes = crd_changes(&old.object, &new.object);
    changes.retain(CrdChange::is_in_schema);
    changes.sort_by_key(|change| !change.is_breaking());
    let Some((worst, others)) = changes.split_first() else {
        return;
    };
    let mut message = format!("in {} {}, {worst}", new.id.short(), worst.version);
    if !others.is_empty() {
        message += &format!(" ({} in all)", words::count(changes.len(), "change"));
    }
    let mut fault =
        Fault::new(new, new.location(&worst.path), message).items(changes.iter().map(describe));
    if worst.kind == CrdChangeKind::FieldRemoved {
        fault = fault.label("it is no longer in here");
    }
    let was_there = worst.path.follow(&old.object).depth == worst.path.0.len();
    if was_there && worst.kind != CrdChangeKind::NowRequired {
        fault = fault.related(old.location(&worst.path).labelled("the outgoing schema"));
    }
    if !worst.is_breaking() {
        fault = fault.level(Level::Note).fix(
            "check that no stored object and no client depends on what the old schema allowed",
        );
    }
    for other in others.iter().take(MOST_NOTES) {
        fault = fault.note(describe(other));
    }
    faults.push(fault);
}

fn describe(change: &CrdChange) -> String {
    format!("in {}, {change}", change.version)
}
