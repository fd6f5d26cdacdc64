//! Fields of a manifest that no built-in kind has. The API server drops them, so their absence is no edit.

use crate::analysis::diff::Difference;
use crate::common::resource::{ResourceId, kind};
use crate::common::yaml::Segment;

const RBAC: &str = "metadata rules aggregationRule roleRef subjects";
const DEPLOYMENT: &str = "minReadySeconds paused progressDeadlineSeconds replicas revisionHistoryLimit selector strategy template";
const JOB: &str = "activeDeadlineSeconds backoffLimit backoffLimitPerIndex completionMode completions managedBy \
    manualSelector maxFailedIndexes parallelism podFailurePolicy podReplacementPolicy selector successPolicy suspend \
    template ttlSecondsAfterFinished";
const POD: &str = "activeDeadlineSeconds affinity automountServiceAccountToken containers dnsConfig dnsPolicy \
    enableServiceLinks hostAliases hostIPC hostNetwork hostPID hostUsers hostname hostnameOverride imagePullSecrets \
    initContainers nodeName nodeSelector os overhead preemptionPolicy priority priorityClassName readinessGates \
    resourceClaims resources restartPolicy runtimeClassName schedulerName schedulingGates securityContext \
    serviceAccountName setHostnameAsFQDN shareProcessNamespace subdomain terminationGracePeriodSeconds tolerations \
    topologySpreadConstraints volumes";
const CONTAINER: &str = "args command env envFrom image imagePullPolicy lifecycle livenessProbe name ports \
    readinessProbe resizePolicy resources restartPolicy restartPolicyRules securityContext startupProbe stdin \
    stdinOnce terminationMessagePath terminationMessagePolicy tty volumeDevices volumeMounts workingDir";
const SCHEMA: &str = "additionalProperties allOf anyOf default description enum example exclusiveMaximum \
    exclusiveMinimum externalDocs format items maxItems maxLength maxProperties maximum minItems minLength \
    minProperties minimum multipleOf not nullable oneOf pattern properties required title type uniqueItems";

pub fn is_pruned(id: &ResourceId, difference: &Difference) -> bool {
    let (Some(value), None, Some(Segment::Key(key))) = (
        &difference.before,
        &difference.after,
        difference.path.0.last(),
    ) else {
        return false;
    };
    let keys: Vec<&str> = difference.path.keys().collect();
    let is_workload = id.group == "apps" || id.group == "batch";
    let known = match &keys[..keys.len() - 1] {
        [] if id.group == kind::RBAC => RBAC,
        ["spec"] if id.is(kind::DEPLOYMENT) => DEPLOYMENT,
        ["spec"] if id.is(kind::JOB) => JOB,
        [.., "jobTemplate", "spec"] if is_workload => JOB,
        [.., "template", "spec"] if is_workload => POD,
        [.., "spec", "containers" | "initContainers"] if is_workload => CONTAINER,
        [_, _, _, "openAPIV3Schema", below @ ..] if id.is(kind::CRD) && is_schema(below) => {
            let is_zero =
                value.is_empty() || (value.to_string() == "false" && key != "additionalProperties");
            return (is_zero && key != "default")
                || !(key.starts_with("x-kubernetes-") || lists(SCHEMA, key));
        }
        _ => return false,
    };
    !lists(known, key)
}

fn lists(known: &str, key: &str) -> bool {
    known.split(' ').any(|name| name == key)
}

/// Whether keys lead from a schema to another, and not into its `properties` map or a value.
fn is_schema(keys: &[&str]) -> bool {
    match keys {
        [] => true,
        ["properties", _, rest @ ..]
        | [
            "items" | "additionalProperties" | "allOf" | "anyOf" | "oneOf" | "not",
            rest @ ..,
        ] => is_schema(rest),
        _ => false,
    }
}
