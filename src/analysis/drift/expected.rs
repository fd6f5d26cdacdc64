//! What other controllers fill in, which is no one's edit.

use crate::analysis::diff::Difference;
use crate::common::resource::{ResourceId, kind};
use crate::common::yaml::Value;
use crate::input::payload::annotation;

/// The start of a label or annotation, and who adds it.
const ADDED_KEYS: &[(&str, &str)] = &[
    ("openshift.io/sa.scc.", "the namespace security allocator"),
    (
        "security.openshift.io/MinimallySufficientPodSecurityStandard",
        "the pod security label syncer",
    ),
    ("olm.operatorgroup.uid/", "OLM"),
    ("olm.providedAPIs", "OLM"),
    (
        "openshift.io/internal-registry-pull-secret-ref",
        "the image registry's controller",
    ),
    ("openshift.io/owning-component", "the service CA operator"),
    (
        "service.alpha.openshift.io/serving-cert-signed-by",
        "the service CA operator",
    ),
    (
        "service.beta.openshift.io/serving-cert-signed-by",
        "the service CA operator",
    ),
];

/// Who is expected to have made this difference from `manifest`, if anyone.
pub fn filled_in_by(
    id: &ResourceId,
    manifest: &Value,
    live: &Value,
    difference: &Difference,
) -> Option<&'static str> {
    let (path, key) = (&difference.path, difference.path.last_key());
    let is_set = |place: &str, key: &str| {
        [manifest, live]
            .iter()
            .any(|object| object.at(place)[key].text() == "true")
    };
    let injects_ca = is_set("metadata.annotations", annotation::INJECT_CA_BUNDLE)
        || is_set(
            "metadata.annotations",
            "service.alpha.openshift.io/inject-cabundle",
        );
    let added = ADDED_KEYS.iter().find(|(start, _)| key.starts_with(start));
    match (id.group.as_str(), id.kind.as_str()) {
        // The installer makes many create-only objects, and older releases set no `controller`.
        _ if path.is_under("metadata.ownerReferences") && difference.after.is_none() => {
            (key == "controller" || is_set("metadata.annotations", annotation::CREATE_ONLY))
                .then_some("whoever created it")
        }
        // An operator that makes its own ClusterOperator knows nothing of these.
        kind::CLUSTER_OPERATOR if annotation::steers(key) && difference.after.is_none() => {
            Some("whoever created it")
        }
        _ if path.is_under("metadata") => added
            .filter(|_| difference.before.is_none())
            .map(|(_, who)| *who),
        _ if injects_ca && ["caBundle", "service-ca.crt"].contains(&key) => {
            Some("the service CA operator")
        }
        kind::SERVICE_ACCOUNT if path.is_under("secrets") || path.is_under("imagePullSecrets") => {
            Some("the ServiceAccount controllers").filter(|_| difference.before.is_none())
        }
        kind::CLUSTER_ROLE if path.is_under("rules") && manifest["aggregationRule"].is_map() => {
            Some("role aggregation")
        }
        kind::CONFIG_MAP
            if key == "ca-bundle.crt"
                && is_set(
                    "metadata.labels",
                    "config.openshift.io/inject-trusted-cabundle",
                ) =>
        {
            Some("the network operator")
        }
        _ => None,
    }
}
