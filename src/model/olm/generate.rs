//! The objects that OLM's install step writes for a bundle, and what the API server says to them.

use super::{Olm, configurations, deployments};
use crate::common::resource::ResourceId;
use crate::common::yaml::Value;
use crate::input::bundle::{Bundle, WebhookDefinition};

/// This stands for wherever the bundle is installed.
pub const SHOWN_NAMESPACE: &str = "NAMESPACE";
/// The objects themselves need a name that the API server accepts.
pub const VALID_NAMESPACE: &str = "namespace";

/// An object that OLM writes.
pub struct Object {
    pub id: ResourceId,
    pub value: Value,
}

impl Object {
    pub fn namespaced(value: Value) -> Self {
        let id = ResourceId {
            namespace: SHOWN_NAMESPACE.into(),
            ..ResourceId::of(&value)
        };
        Self { id, value }
    }

    /// Says why the API server refuses the object, if it does.
    pub fn refusal(&self, olm: &Olm) -> Option<String> {
        let verdict = olm.api_server().create(&self.value, None);
        let refusal = verdict.refusals.first()?;
        Some(format!(
            "the API server refuses {}: {refusal}",
            self.id.short()
        ))
    }
}

/// What OLM makes of one webhook definition.
pub struct Webhook<'a> {
    pub definition: WebhookDefinition<'a>,
    /// This is its webhook configuration or patched CRD, or the reason why there is none.
    pub configuration: Result<Object, String>,
}

/// Everything that one attempt to install a bundle writes.
pub struct Generated<'a> {
    /// These are the deployments that serve a webhook or an API service, and their Services.
    pub servers: Vec<Object>,
    pub webhooks: Vec<Webhook<'a>>,
    /// This says why the API server refuses a Service or a Deployment, which ends the attempt.
    pub refusal: Option<String>,
}

impl<'a> Generated<'a> {
    pub fn new(bundle: &'a Bundle, olm: &Olm) -> Self {
        let (mut servers, mut refusal) = (Vec::new(), None);
        for described in bundle.deployments() {
            match deployments::service(bundle, described, olm) {
                Ok(Some(service)) => {
                    let deployment = deployments::with_certificate(described, olm);
                    refusal = refusal
                        .or_else(|| service.refusal(olm))
                        .or_else(|| deployment.refusal(olm));
                    servers.extend([service, deployment]);
                }
                Ok(None) => {
                    refusal = refusal.or_else(|| deployments::plain(described).refusal(olm))
                }
                Err(conflict) => refusal = refusal.or(Some(conflict)),
            }
        }
        let mut webhooks = Vec::new();
        for definition in bundle.webhook_definitions() {
            webhooks.push(Webhook {
                definition,
                configuration: configurations::of(bundle, definition, olm),
            });
        }
        Self {
            servers,
            webhooks,
            refusal,
        }
    }
}

impl Webhook<'_> {
    /// Says why the definition has no configuration, if it has none.
    pub fn failure(&self) -> Option<String> {
        let cause = self.configuration.as_ref().err()?;
        Some(format!(
            "{} is not configured: {cause}",
            self.definition.name()
        ))
    }
}
