//! Follows a webhook from its configuration to the Service, port, pods and certificate.

use crate::common::resource::{Kind, ResourceId, kind};
use crate::common::words;
use crate::common::yaml::{FieldPath, Value};
use crate::input::payload::{annotation, object};
use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

const SERVING_CERT: [&str; 2] = [
    "service.beta.openshift.io/serving-cert-secret-name",
    "service.alpha.openshift.io/serving-cert-secret-name",
];
const CONVERSION: &str = "spec.conversion.webhook.clientConfig";
const V1BETA1_CONVERSION: &str = "spec.conversion.webhookClientConfig";

/// One webhook, as the API server has it.
pub struct Call<'a> {
    pub name: &'a str,
    pub kind: &'static str,
    pub client_config: &'a Value,
    pub client_config_path: FieldPath,
    pub fails_closed: bool,
    annotations: &'a Value,
}

impl<'a> Call<'a> {
    /// These kinds can configure a webhook.
    pub const KINDS: &'static [Kind] = &[
        kind::CRD,
        kind::VALIDATING_WEBHOOKS,
        kind::MUTATING_WEBHOOKS,
    ];

    /// Returns the webhooks that an object configures.
    pub fn all_in(id: &'a ResourceId, object: &'a Value) -> Vec<Self> {
        if id.is(kind::CRD) {
            return Vec::from_iter(Self::conversion_of(id, object));
        }
        if !id.is_any(kind::WEBHOOK_CONFIGURATIONS) {
            return Vec::new();
        }
        let webhooks = object["webhooks"].items().iter().enumerate();
        webhooks
            .map(|(index, webhook)| Self {
                name: webhook["name"].text(),
                kind: if id.is(kind::MUTATING_WEBHOOKS) {
                    "mutating"
                } else {
                    "validating"
                },
                client_config: &webhook["clientConfig"],
                client_config_path: FieldPath::of("webhooks").index(index).key("clientConfig"),
                fails_closed: webhook["failurePolicy"].text() != "Ignore",
                annotations: object.at("metadata.annotations"),
            })
            .collect()
    }

    fn conversion_of(id: &'a ResourceId, crd: &'a Value) -> Option<Self> {
        if crd.at("spec.conversion.strategy").text() != "Webhook" {
            return None;
        }
        let path = if crd.at(V1BETA1_CONVERSION).is_null() {
            CONVERSION
        } else {
            V1BETA1_CONVERSION
        };
        Some(Self {
            name: &id.name,
            kind: "conversion",
            client_config: crd.at(path),
            client_config_path: FieldPath::of(path),
            fails_closed: true,
            annotations: crd.at("metadata.annotations"),
        })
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

/// A workload is known here by its id and its pod template.
#[derive(Clone, Copy)]
pub struct Workload<'a> {
    pub id: &'a ResourceId,
    pub pod: &'a Value,
}

/// A world holds the Services and workloads that a call may pass through.
pub struct World<'a> {
    services: BTreeMap<&'a ResourceId, &'a Value>,
    workloads: Vec<Workload<'a>>,
    /// The workloads by namespace, and by the key and value of each label of their pods.
    by_label: HashMap<(&'a str, &'a str, &'a Value), Vec<Workload<'a>>>,
    /// Nothing more is made at run time, so what is missing is broken.
    pub is_complete: bool,
}

impl<'a> World<'a> {
    pub fn new(objects: impl Iterator<Item = (&'a ResourceId, &'a Value)>) -> Self {
        let mut world = Self {
            services: BTreeMap::new(),
            workloads: Vec::new(),
            by_label: HashMap::default(),
            is_complete: false,
        };
        for (id, object) in objects {
            if id.is(kind::SERVICE) {
                world.services.insert(id, object);
            } else if id.is_any(&[kind::DEPLOYMENT, kind::DAEMON_SET, kind::STATEFUL_SET]) {
                world.add(Workload {
                    id,
                    pod: object.at("spec.template"),
                });
            }
        }
        world
    }

    fn add(&mut self, workload: Workload<'a>) {
        self.workloads.push(workload);
        for label in workload.pod.at("metadata.labels").entries() {
            let key = (
                workload.id.namespace.as_str(),
                label.key.as_str(),
                &label.value,
            );
            self.by_label.entry(key).or_default().push(workload);
        }
    }

    /// Returns the workloads of a namespace whose pods a Service's selector matches.
    pub fn selected_by(&self, namespace: &str, selector: &Value) -> Vec<Workload<'a>> {
        let mut fewest: Option<Vec<Workload<'a>>> = None;
        for label in selector.entries() {
            let with_label = self
                .by_label
                .get(&(namespace, label.key.as_str(), &label.value));
            let with_label = with_label.map_or(&[][..], Vec::as_slice);
            if fewest
                .as_ref()
                .is_none_or(|fewest| with_label.len() < fewest.len())
            {
                fewest = Some(with_label.to_vec());
            }
        }
        let mut selected = fewest.unwrap_or_default();
        selected
            .retain(|workload| object::has_labels(workload.pod.at("metadata.labels"), selector));
        selected
    }

    /// Follows a call as far as it gets. `cert_dir` is where the servers read their certificate.
    pub fn trace(&self, call: &Call<'_>, cert_dir: Option<&str>) -> Wiring {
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
        self.certificate(call, secret, &pods, cert_dir, &mut wiring);
        wiring
    }

    fn service(&self, id: &ResourceId, wiring: &mut Wiring) -> Option<&'a Value> {
        if let Some(service) = self.services.get(id) {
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
        match self.services.keys().find(|other| is_near(other)) {
            Some(near) => wiring.broken(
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
        let selected = self.selected_by(&id.namespace, selector);
        wiring.workloads = selected
            .iter()
            .map(|workload| workload.id.clone())
            .collect();
        if !selected.is_empty() {
            wiring.sound(
                "pods",
                words::all_of(wiring.workloads.iter().map(ResourceId::short)),
            );
        } else if !selector.is_empty()
            && let Some(meant) = self.workload_meant_by(id, secret)
        {
            let detail = format!(
                "the selector of {} does not match the pods of {}",
                id.short(),
                meant.id.short()
            );
            wiring.broken(
                "pods",
                detail,
                "make the Service's selector and the pod template's labels agree",
            );
        } else if self.is_complete {
            wiring.broken(
                "pods",
                format!("{} selects no pod", id.short()),
                "give the deployment `matchLabels`",
            );
        } else {
            wiring.unknown(
                "pods",
                "the pods that it selects are not in the payload".into(),
            );
        }
        selected.into_iter().map(|workload| workload.pod).collect()
    }

    /// Returns the workload that has a Service's name, or mounts its certificate.
    fn workload_meant_by(
        &self,
        service: &ResourceId,
        secret: Option<&str>,
    ) -> Option<&Workload<'a>> {
        let mut neighbours = self
            .workloads
            .iter()
            .filter(|workload| workload.id.namespace == service.namespace);
        neighbours.find(|workload| {
            workload.id.name == service.name
                || secret.is_some_and(|secret| !mount_paths(workload.pod, secret).is_empty())
        })
    }

    fn certificate(
        &self,
        call: &Call<'_>,
        secret: Option<&str>,
        pods: &[&Value],
        cert_dir: Option<&str>,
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
        } else if let Some(folder) = cert_dir.filter(|folder| !has_folder(&paths, folder)) {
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
