//! Follows a webhook from its configuration to the Service, port, pods and certificate.

mod call;
mod certificate;
mod trace;
mod world;

pub use call::Call;
pub use certificate::{has_folder, mount_paths, serving_cert_annotation};
pub use trace::target_port;
pub use world::World;

use crate::common::resource::ResourceId;
use schemars::JsonSchema;
use serde::Serialize;

/// This says whether one link of a webhook's wiring works.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LinkState {
    Sound,
    Broken,
    /// The manifests do not say. The missing part may be made at run time.
    Unknown,
}

/// A link is one step on the way from the API server to a webhook's server.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Link {
    /// This is `configuration`, `service`, `port`, `pods`, `target port` or `certificate`.
    pub part: &'static str,
    pub state: LinkState,
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

/// A wiring says how far the calls to one webhook get.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Wiring {
    pub name: String,
    /// This is `validating`, `mutating` or `conversion`.
    pub kind: &'static str,
    pub service: Option<ResourceId>,
    /// This is the Service's port that the configuration calls.
    pub port: Option<i64>,
    /// This is the pod's port.
    pub target_port: Option<i64>,
    pub workloads: Vec<ResourceId>,
    /// The call gets to a pod, and no link is broken.
    pub reachable: bool,
    /// The links end with the first that is broken, or that hides the rest.
    pub links: Vec<Link>,
}

impl Wiring {
    /// Returns the link at which the calls fail, if there is one.
    pub fn broken_link(&self) -> Option<&Link> {
        self.links
            .iter()
            .find(|link| link.state == LinkState::Broken)
    }

    fn add_sound(&mut self, part: &'static str, detail: String) {
        self.links.push(Link {
            part,
            state: LinkState::Sound,
            detail,
            fix: None,
        });
    }

    fn add_unknown(&mut self, part: &'static str, detail: impl Into<String>) {
        self.links.push(Link {
            part,
            state: LinkState::Unknown,
            detail: detail.into(),
            fix: None,
        });
    }

    pub(super) fn add_broken(
        &mut self,
        part: &'static str,
        detail: impl Into<String>,
        fix: impl Into<String>,
    ) {
        self.links.push(Link {
            part,
            state: LinkState::Broken,
            detail: detail.into(),
            fix: Some(fix.into()),
        });
        self.reachable = false;
    }
}
