//! An object as the API server would hold it, less its bookkeeping: what two objects are compared by.

use super::defaults;
use crate::common::resource::{ResourceId, kind};
use crate::common::yaml::{Data, Value};

const KEPT_METADATA: [&str; 7] = [
    "name",
    "namespace",
    "labels",
    "annotations",
    "ownerReferences",
    "finalizers",
    "deletionTimestamp",
];

const BOOKKEEPING_ANNOTATIONS: [&str; 5] = [
    "batch.kubernetes.io/job-tracking",
    "deployment.kubernetes.io/revision",
    "deprecated.daemonset.template.generation",
    "kubectl.kubernetes.io/last-applied-configuration",
    "openshift.io/image.dockerRepositoryCheck",
];

const BOOKKEEPING_LABELS: [&str; 5] = [
    "batch.kubernetes.io/controller-uid",
    "batch.kubernetes.io/job-name",
    "controller-uid",
    "job-name",
    "kubernetes.io/metadata.name",
];

/// The groups, besides Kubernetes' own, that are served from Go structures and not from CRDs' free-form JSON.
const STRUCTURED_GROUPS: [&str; 7] = [
    "",
    "apps",
    "autoscaling",
    "batch",
    "policy",
    "image.openshift.io",
    "security.openshift.io",
];

/// Pointers in Go: false or 0 differs from absent.
const ZERO_MATTERS: &[&str] = &[
    "activeDeadlineSeconds",
    "allowPrivilegeEscalation",
    "automountServiceAccountToken",
    "backoffLimit",
    "completions",
    "defaultAllowPrivilegeEscalation",
    "defaultMode",
    "enableServiceLinks",
    "failedJobsHistoryLimit",
    "fsGroup",
    "hostUsers",
    "maxSurge",
    "maxUnavailable",
    "minAvailable",
    "parallelism",
    "priority",
    "privileged",
    "readOnlyRootFilesystem",
    "replicas",
    "revisionHistoryLimit",
    "runAsGroup",
    "runAsNonRoot",
    "runAsUser",
    "shareProcessNamespace",
    "startingDeadlineSeconds",
    "successfulJobsHistoryLimit",
    "terminationGracePeriodSeconds",
    "tolerationSeconds",
    "ttlSecondsAfterFinished",
];

/// An empty map here says something.
const EMPTY_MATTERS: [&str; 4] = ["emptyDir", "scale", "securityContext", "status"];

/// The keys of these maps are the user's, and an empty value is a value.
const FREE_FORM: &[&str] = &[
    "annotations",
    "binaryData",
    "data",
    "labels",
    "matchLabels",
    "nodeSelector",
    "openAPIV3Schema",
    "stringData",
];

/// `schema` is that of a custom resource's CRD, or null.
pub fn stored(object: &Value, schema: &Value) -> Value {
    let id = ResourceId::of(object);
    let is_structured = STRUCTURED_GROUPS.contains(&id.group.as_str())
        || (id.group.ends_with(".k8s.io") && !schema.is_map())
        || id.is_any(&[kind::OPERATOR_GROUP, kind::CLUSTER_OPERATOR]);
    let object = without_bookkeeping(&id, object);
    if !is_structured {
        return defaults::by_schema(&object, schema)
            .edit("metadata", &|metadata| zeroless(metadata, true));
    }
    zeroless(&defaults::built_in(&id, &without_zeros(&object)), false)
}

fn without_bookkeeping(id: &ResourceId, object: &Value) -> Value {
    let without = |keys: &'static [&str]| {
        move |map: &Value| map.filter_map(|k, v| (!keys.contains(&k)).then(|| v.clone()))
    };
    let object = object
        .with("status", Value::default())
        .edit("metadata", &|metadata| {
            metadata.filter_map(|key, value| KEPT_METADATA.contains(&key).then(|| value.clone()))
        })
        .edit("metadata.annotations", &without(&BOOKKEEPING_ANNOTATIONS))
        .edit("metadata.labels", &without(&BOOKKEEPING_LABELS));
    let assigned: &[&str] = match (id.group.as_str(), id.kind.as_str()) {
        kind::NAMESPACE | kind::CLUSTER_OPERATOR => &["spec"],
        kind::SERVICE if object.at("spec.clusterIP").text() == "None" => {
            &["spec.clusterIPs", "spec.ipFamilies", "spec.ipFamilyPolicy"]
        }
        kind::SERVICE => &[
            "spec.clusterIP",
            "spec.clusterIPs",
            "spec.ipFamilies",
            "spec.ipFamilyPolicy",
            "spec.ports[].nodePort",
        ],
        kind::IMAGE_STREAM => &["spec.tags[].generation"],
        kind::JOB => {
            return object.set("spec.selector", &Value::default()).edit(
                "spec.template.metadata.labels",
                &without(&BOOKKEEPING_LABELS),
            );
        }
        _ => &[],
    };
    assigned
        .iter()
        .fold(object, |object, path| object.set(path, &Value::default()))
}

/// As Go decodes it into a structure, where empty and absent are the same.
pub fn without_zeros(object: &Value) -> Value {
    let is_scc = ResourceId::of(object).is(kind::SCC);
    // An SCC's flags are plain booleans, though a container's of the same name is a pointer.
    let object = zeroless(object, true);
    if is_scc && !object["readOnlyRootFilesystem"].is_true() {
        object.with("readOnlyRootFilesystem", Value::default())
    } else {
        object
    }
}

/// An empty `securityContext` matters to the merge, and not to a comparison.
fn zeroless(value: &Value, for_merge: bool) -> Value {
    if value.is_list() {
        return Value::list(value.items().iter().map(|item| zeroless(item, for_merge)));
    }
    // A NetworkPolicy's peer selects nothing without its selectors, and everything with empty ones.
    let is_peer = value
        .entries()
        .iter()
        .all(|entry| ["namespaceSelector", "podSelector"].contains(&entry.key.as_str()));
    value.filter_map(|key, field| {
        let field = match field.is_map() && FREE_FORM.contains(&key) {
            true if key == "openAPIV3Schema" => field.clone(),
            true => field.filter_map(|_, value| {
                Some(if value.is_null() {
                    "".into()
                } else {
                    value.clone()
                })
            }),
            false => zeroless(field, for_merge),
        };
        let matters = match &field.data {
            Data::Bool(false) | Data::Int(0) => ZERO_MATTERS.contains(&key),
            Data::Map(entries) if entries.is_empty() => {
                is_peer || (EMPTY_MATTERS.contains(&key) && (for_merge || key != "securityContext"))
            }
            _ => !field.is_empty(),
        };
        matters.then_some(field)
    })
}
