use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Changed, Check, Hit, Rule};
use crate::common::resource::{Kind, kind};
use crate::common::words;
use crate::common::yaml::Value;
use crate::model::cvo::merge;

pub static RULE: Rule = Rule {
    name: "immutable-field",
    level: Level::Error,
    needs_from: true,
    summary: "A field that the API server does not let change is changed.",
    details: "That is a binding's `roleRef`, a workload's selector, a CRD's scope, a Job's template, and the like. The \
        operator never deletes and recreates, so the task fails.",
    quiet: "The object is create-only.",
    fix: "give the object a new name, and add a tombstone for the old one",
    incidents: "OCPBUGS-15210",
    check: Check::Change(check),
};

const IMMUTABLE: &[(Kind, &[&str])] = &[
    (kind::CLUSTER_ROLE_BINDING, &["roleRef"]),
    (kind::ROLE_BINDING, &["roleRef"]),
    (kind::CRD, &["spec.scope", "spec.names.kind"]),
    (kind::DAEMON_SET, &["spec.selector"]),
    (kind::DEPLOYMENT, &["spec.selector"]),
    (kind::JOB, &["spec.template", "spec.completions"]),
    (kind::SECRET, &["type"]),
    (
        kind::STATEFUL_SET,
        &[
            "spec.selector",
            "spec.serviceName",
            "spec.volumeClaimTemplates",
            "spec.podManagementPolicy",
        ],
    ),
    (("networking.k8s.io", "IngressClass"), &["spec.controller"]),
    (("node.k8s.io", "RuntimeClass"), &["handler"]),
    (
        ("scheduling.k8s.io", "PriorityClass"),
        &["value", "preemptionPolicy"],
    ),
    (
        ("storage.k8s.io", "CSIDriver"),
        &["spec.attachRequired", "spec.volumeLifecycleModes"],
    ),
    (
        ("storage.k8s.io", "StorageClass"),
        &[
            "provisioner",
            "parameters",
            "reclaimPolicy",
            "volumeBindingMode",
        ],
    ),
];

fn check(
    &Changed {
        old, new, target, ..
    }: &Changed<'_>,
    hits: &mut Vec<Hit>,
) {
    let is_sealed =
        old.id.is_any(&[kind::CONFIG_MAP, kind::SECRET]) && old.object["immutable"].is_true();
    let sealed = ["data", "binaryData", "stringData"]
        .into_iter()
        .filter(|_| is_sealed);
    let paths = IMMUTABLE
        .iter()
        .filter(|(kind, _)| new.id.is(*kind))
        .flat_map(|(_, paths)| paths.iter().copied())
        .chain(sealed);
    let mut changed: Vec<&str> = paths
        .filter(|path| old.object.at(path) != new.object.at(path))
        .collect();
    if changed.is_empty() {
        return;
    }
    // Only what the operator would really send is refused.
    let live = merge::stored(&old.object, &Value::default());
    let sent = merge::stored(
        &merge::merge(&new.object, &live, &target.operator.release),
        &Value::default(),
    );
    changed.retain(|path| {
        [*path, &path.replace("stringData", "data")]
            .iter()
            .any(|path| live.at(path) != sent.at(path))
    });
    if let Some(first) = changed.first() {
        let message = format!(
            "{} of {} cannot change, so the update fails here",
            words::all_of(changed.iter().map(words::quoted)),
            new.id.short()
        );
        hits.push(
            Hit::new(new, new.field_location(first, "changed"), message)
                .related(old.field_location(first, "from this")),
        );
    }
}
