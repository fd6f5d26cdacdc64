//! What to do before updating, and the images that change.

use super::{ResourceChange, Topic};
use crate::common::release::Minor;
use crate::common::resource::{ResourceId, kind};
use crate::model::cvo::Running;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeSet;

/// The tags that the nodes' operating system has had.
const NODE_IMAGES: [&str; 7] = [
    "machine-os-content",
    "rhel-coreos",
    "rhel-coreos-8",
    "rhel-coreos-9",
    "rhel-coreos-10",
    "stream-coreos",
    "fedora-coreos",
];

/// A mirror has the same digest in another repository.
fn content(image: &str) -> &str {
    image.rsplit('@').next().unwrap_or(image)
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Preparation {
    pub admin_acks: Vec<AdminAck>,
    /// The CredentialsRequests that are new or changed.
    pub credentials: Vec<ResourceId>,
    /// Null if the payloads name no node image.
    pub node_image_changes: Option<bool>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AdminAck {
    /// To be set to "true" in ConfigMap openshift-config/admin-acks.
    pub key: String,
    pub text: String,
}

impl Preparation {
    /// `path` holds the cluster before the update, and after each hop.
    pub fn new(path: &[Running<'_>], resources: &[ResourceChange]) -> Self {
        let gates = ResourceId::new(kind::CONFIG_MAP, "openshift-config-managed", "admin-gates");
        let (mut admin_acks, mut node_image_changes) = (Vec::new(), None);
        for hop in path.windows(2) {
            let [from, to] = [hop[0], hop[1]].map(|running| &*running.loaded.payload);
            let minor = Minor::of(&from.version);
            let entries = hop[0]
                .object(&gates)
                .into_iter()
                .flat_map(|gates| gates.object["data"].entries());
            let asked = entries.filter(|entry| {
                Minor::of(&to.version) > minor && entry.key.starts_with(&format!("ack-{minor}-"))
            });
            admin_acks.extend(asked.map(|entry| AdminAck {
                key: entry.key.to_string(),
                text: entry.value.text().trim().into(),
            }));

            let [before, after] = [from, to].map(|payload| {
                NODE_IMAGES
                    .iter()
                    .filter_map(|&tag| payload.images.get(tag))
                    .map(|image| content(image))
                    .collect::<BTreeSet<_>>()
            });
            node_image_changes = node_image_changes
                .max((!before.is_empty() || !after.is_empty()).then_some(before != after));
        }
        let needs_credentials = |resource: &&ResourceChange| {
            resource
                .comparison
                .concerns
                .iter()
                .any(|c| c.topic == Topic::Credentials)
        };
        let credentials = resources
            .iter()
            .filter(needs_credentials)
            .map(|resource| resource.id.clone())
            .collect();
        Self {
            admin_acks,
            credentials,
            node_image_changes,
        }
    }
}
