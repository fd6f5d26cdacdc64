//! Follows a webhook from its configuration to the Service, port, pods and certificate.

use crate::common::resource::{ResourceId, kind};
use crate::common::words;
use crate::common::yaml::Value;
use crate::input::payload::{annotation, object};
use schemars::JsonSchema;
use serde::Serialize;

const SERVING_CERT: [&str; 2] = [
    "service.beta.openshift.io/serving-cert-secret-name",
    "service.alpha.openshift.io/serving-cert-secret-name",
];
const CONVERSION: &str = "spec.conversion.webhook.clientConfig";

/// One webhook, as the API server has it.
pub struct Call<'a> {
    pub name: &'a str,
    pub kind: &'static str,
    pub client_config: &'a Value,
    pub fails_closed: bool,
    annotations: &'a Value,
}

impl<'a> Call<'a> {
    /// The webhooks that an object configures.
    pub fn all_in(id: &'a ResourceId, object: &'a Value) -> Vec<Self> {
        let annotations = || object.at("metadata.annotations");
        if id.is(kind::CRD) && object.at("spec.conversion.strategy").text() == "Webhook" {
            let client_config = object
                .at("spec.conversion")
                .get("webhookClientConfig")
                .unwrap_or(object.at(CONVERSION));
            return vec![Self {
                name: &id.name,
                kind: "conversion",
                client_config,
                fails_closed: true,
                annotations: annotations(),
            }];
        }
        let webhooks = if id.is_any(kind::WEBHOOK_CONFIGURATIONS) {
            object["webhooks"].items()
        } else {
            &[]
        };
        let call = |webhook: &'a Value| Self {
            name: webhook["name"].text(),
            kind: if id.is(kind::MUTATING_WEBHOOKS) {
                "mutating"
            } else {
                "validating"
            },
            client_config: &webhook["clientConfig"],
            fails_closed: webhook["failurePolicy"].text() != "Ignore",
            annotations: annotations(),
        };
        webhooks.iter().map(call).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LinkState {
    Sound,
    Broken,
    /// It may be made at run time.
    Unknown,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Link {
    /// `configuration`, `service`, `port`, `pods`, `target port` or `certificate`
    pub part: &'static str,
    pub state: LinkState,
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Wiring {
    pub name: String,
    /// `validating`, `mutating` or `conversion`
    pub kind: &'static str,
    pub service: Option<ResourceId>,
    /// What the configuration calls.
    pub port: Option<i64>,
    /// The pod's port.
    pub target_port: Option<i64>,
    pub workloads: Vec<ResourceId>,
    /// The call gets to a pod, and no link is broken.
    pub reachable: bool,
    /// As far as the first that is broken, or that hides the rest.
    pub links: Vec<Link>,
}

impl Wiring {
    pub fn broken_link(&self) -> Option<&Link> {
        self.links
            .iter()
            .find(|link| link.state == LinkState::Broken)
    }

    fn sound(&mut self, part: &'static str, detail: String) {
        self.links.push(Link {
            part,
            state: LinkState::Sound,
            detail,
            fix: None,
        });
    }

    fn unknown(&mut self, part: &'static str, detail: String) {
        self.links.push(Link {
            part,
            state: LinkState::Unknown,
            detail,
            fix: None,
        });
    }

    pub(super) fn broken(&mut self, part: &'static str, detail: String, fix: impl Into<String>) {
        self.links.push(Link {
            part,
            state: LinkState::Broken,
            detail,
            fix: Some(fix.into()),
        });
        self.reachable = false;
    }
}

/// The objects that a call may pass through.
pub struct World<'a> {
    objects: Vec<(&'a ResourceId, &'a Value)>,
    /// Nothing more is made at run time, so what is missing is broken.
    pub is_complete: bool,
    /// Where the servers read their certificate, if that is known.
    pub cert_dir: Option<&'a str>,
}

impl<'a> World<'a> {
    pub fn new(objects: impl Iterator<Item = (&'a ResourceId, &'a Value)>) -> Self {
        let matters = |(id, _): &(&ResourceId, _)| {
            id.is_any(&[
                kind::SERVICE,
                kind::DEPLOYMENT,
                kind::DAEMON_SET,
                kind::STATEFUL_SET,
            ])
        };
        Self {
            objects: objects.filter(matters).collect(),
            is_complete: false,
            cert_dir: None,
        }
    }

    pub fn trace(&self, call: &Call<'_>) -> Wiring {
        let mut wiring = Wiring {
            name: call.name.into(),
            kind: call.kind,
            ..Wiring::default()
        };
        let reference = &call.client_config["service"];
        if !reference.is_map() {
            match call.client_config["url"].is_empty() {
                true => wiring.broken(
                    "configuration",
                    "it names neither a Service nor a URL".into(),
                    "set `clientConfig.service`",
                ),
                false => wiring.unknown(
                    "service",
                    "it calls a URL, which is not in the payload".into(),
                ),
            }
            return wiring;
        }
        let id = ResourceId::new(
            kind::SERVICE,
            reference["namespace"].text(),
            reference["name"].text(),
        );
        (wiring.service, wiring.port) = (
            Some(id.clone()),
            Some(reference["port"].as_int().unwrap_or(443)),
        );
        let Some(service) = self.service(&id, &mut wiring) else {
            return wiring;
        };
        let Some(target) = port(service, &mut wiring) else {
            return wiring;
        };
        wiring.target_port = target.as_int();
        let secret = SERVING_CERT
            .iter()
            .find_map(|key| service.at("metadata.annotations")[key].non_empty_text());
        let pods = self.pods(&id, service, secret, &mut wiring);
        if pods.is_empty() {
            return wiring;
        }
        wiring.target_port = pods.iter().find_map(|pod| target_port(target, pod));
        if wiring.target_port.is_none() {
            let fix = "name a container's port so, or give `targetPort` as a number";
            wiring.broken(
                "target port",
                format!("no container has a port named `{target}`"),
                fix,
            );
            return wiring;
        }
        wiring.reachable = true;
        self.certificate(call, secret, &pods, &mut wiring);
        wiring
    }

    fn service(&self, id: &ResourceId, wiring: &mut Wiring) -> Option<&'a Value> {
        if let Some((_, service)) = self.objects.iter().rfind(|(other, _)| *other == id) {
            wiring.sound("service", id.qualified());
            return Some(service);
        }
        // A Service that is absent may be made at run time; one that is nearly the same tells of a slip.
        let is_near = |other: &ResourceId| {
            let distance = |a: &str, b: &str| {
                strsim::osa_distance(&words::shortened(a, 70), &words::shortened(b, 70))
            };
            other.name == id.name
                || (other.namespace == id.namespace && distance(&other.name, &id.name) <= 2)
        };
        match self
            .objects
            .iter()
            .find(|(other, _)| other.is(kind::SERVICE) && is_near(other))
        {
            Some((near, _)) => wiring.broken(
                "service",
                format!("there is no {}", id.qualified()),
                format!("call {}", near.qualified()),
            ),
            None if self.is_complete => wiring.broken(
                "service",
                format!("there is no {}", id.qualified()),
                "name a deployment of the CSV",
            ),
            None => wiring.unknown(
                "service",
                format!("{} is not in the payload", id.qualified()),
            ),
        }
        None
    }

    fn pods(
        &self,
        id: &ResourceId,
        service: &Value,
        secret: Option<&str>,
        wiring: &mut Wiring,
    ) -> Vec<&'a Value> {
        let selector = service.at("spec.selector");
        let neighbours = self
            .objects
            .iter()
            .filter(|(other, _)| other.namespace == id.namespace);
        let workloads =
            neighbours.filter_map(|&(id, value)| Some((id, object::pod_template(id, value)?)));
        let (selected, others): (Vec<_>, Vec<_>) = workloads.partition(|(_, pod)| {
            !selector.is_empty() && object::has_labels(pod.at("metadata.labels"), selector)
        });
        wiring.workloads = selected.iter().map(|(id, _)| (*id).clone()).collect();
        let is_meant = |(other, pod): &&(&ResourceId, &Value)| {
            other.name == id.name || secret.is_some_and(|s| !mount_paths(pod, s).is_empty())
        };
        match others
            .iter()
            .find(is_meant)
            .filter(|_| !selector.is_empty())
        {
            _ if !selected.is_empty() => wiring.sound(
                "pods",
                words::all_of(wiring.workloads.iter().map(ResourceId::short)),
            ),
            Some((meant, _)) => {
                let detail = format!(
                    "the selector of {} does not match the pods of {}",
                    id.short(),
                    meant.short()
                );
                wiring.broken(
                    "pods",
                    detail,
                    "make the Service's selector and the pod template's labels agree",
                );
            }
            None if self.is_complete => wiring.broken(
                "pods",
                format!("{} selects no pod", id.short()),
                "give the deployment `matchLabels`",
            ),
            None => wiring.unknown(
                "pods",
                "the pods that it selects are not in the payload".into(),
            ),
        }
        selected.into_iter().map(|(_, pod)| pod).collect()
    }

    fn certificate(
        &self,
        call: &Call<'_>,
        secret: Option<&str>,
        pods: &[&Value],
        wiring: &mut Wiring,
    ) {
        let is_injected = call.annotations[annotation::INJECT_CA_BUNDLE].text() == "true";
        let has_other_ca = !call.client_config["caBundle"].is_empty()
            || call.annotations.entries().iter().any(|entry| {
                entry.key.contains("inject-ca") && entry.key != annotation::INJECT_CA_BUNDLE
            });
        let Some(secret) = secret else {
            return match is_injected {
                true => wiring.broken(
                    "certificate",
                    "it trusts the service CA, and its Service asks for no certificate".into(),
                    format!("annotate the Service with `{}`", SERVING_CERT[0]),
                ),
                false => wiring.unknown(
                    "certificate",
                    "the certificate is not in the payload".into(),
                ),
            };
        };
        let paths: Vec<&str> = pods
            .iter()
            .flat_map(|pod| mount_paths(pod, secret))
            .collect();
        if !is_injected && !has_other_ca {
            let fix = format!(
                "annotate it with `{}: \"true\"`",
                annotation::INJECT_CA_BUNDLE
            );
            wiring.broken(
                "certificate",
                "it has no CA bundle with which to trust the server".into(),
                fix,
            );
        } else if let Some(folder) = self.cert_dir.filter(|folder| !has_folder(&paths, folder)) {
            let detail = format!(
                "the server finds no certificate in {folder}; secret/{secret} is mounted at {}",
                words::all_of(paths)
            );
            wiring.broken("certificate", detail, format!("mount secret/{secret} at {folder} in the deployment itself, or point the server at the other folder"));
        } else if paths.is_empty() {
            wiring.broken(
                "certificate",
                format!("no container mounts secret/{secret}"),
                "mount the Secret that the Service names",
            );
        } else if self.is_complete {
            wiring.sound(
                "certificate",
                format!("secret/{secret}, mounted at {}", words::all_of(paths)),
            );
        } else {
            wiring.unknown(
                "certificate",
                format!(
                    "secret/{secret} is mounted; it is made at run time, and not in the payload"
                ),
            );
        }
    }
}

fn port<'a>(service: &'a Value, wiring: &mut Wiring) -> Option<&'a Value> {
    let (ports, called) = (service.at("spec.ports").items(), wiring.port?);
    let Some(entry) = ports
        .iter()
        .find(|entry| entry["port"].as_int() == Some(called))
    else {
        let exposed = words::all_of(ports.iter().map(|entry| &entry["port"]));
        wiring.broken(
            "port",
            format!("it calls port {called}, and its Service exposes {exposed}"),
            "call a port that the Service exposes",
        );
        return None;
    };
    let target = entry
        .get("targetPort")
        .filter(|target| !target.is_empty())
        .unwrap_or(&entry["port"]);
    wiring.sound("port", format!("{called} → {target}"));
    Some(target)
}

/// A number need not be declared by a container; a name must be.
pub fn target_port(target: &Value, pod: &Value) -> Option<i64> {
    let mut containers = pod.at("spec.containers").items().iter();
    target.as_int().or_else(|| {
        containers.find_map(|container| {
            container["ports"].find("name", target.text())["containerPort"].as_int()
        })
    })
}

pub fn has_folder(paths: &[&str], folder: &str) -> bool {
    paths
        .iter()
        .any(|path| path.trim_end_matches('/') == folder.trim_end_matches('/'))
}

/// Where a pod's containers mount a Secret.
pub fn mount_paths<'a>(pod: &'a Value, secret: &str) -> Vec<&'a str> {
    let holds_secret = |mount: &&Value| {
        let volume = pod.at("spec.volumes").find("name", mount["name"].text());
        let projected = volume
            .at("projected.sources")
            .items()
            .iter()
            .any(|source| source.at("secret.name").text() == secret);
        projected || volume.at("secret.secretName").text() == secret
    };
    let mounts = pod
        .at("spec.containers")
        .items()
        .iter()
        .flat_map(|container| container["volumeMounts"].items());
    let mut paths: Vec<&str> = mounts
        .filter(holds_secret)
        .map(|mount| mount["mountPath"].text())
        .collect();
    paths.sort_unstable();
    paths.dedup();
    paths
}

/// The annotation by which a Service names the Secret that holds its certificate.
pub fn serving_cert_annotation(secret: &str) -> Value {
    Value::map([(SERVING_CERT[0], secret.into())])
}
