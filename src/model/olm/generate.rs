//! The objects that OLM's install step writes for a bundle.

use super::Olm;
use super::release::Feature;
use crate::common::resource::{ResourceId, kind};
use crate::common::yaml::Value;
use crate::input::bundle::Bundle;
use crate::input::bundle::is_conversion;
use crate::model::wiring;
use serde_json::json;

/// Stands for wherever the bundle is installed.
const NAMESPACE: &str = "NAMESPACE";

const MOUNTS: [(&str, &str, Feature); 2] = [
    (
        "apiservice-cert",
        "/apiserver.local.config/certificates",
        Feature::Webhooks,
    ),
    (
        "webhook-cert",
        "/tmp/k8s-webhook-server/serving-certs",
        Feature::MountsKubebuilderFolder,
    ),
];

pub struct Generated {
    /// The Services and Deployments.
    pub objects: Vec<(ResourceId, Value)>,
    /// For each definition, its configuration or patched CRD, or why there is none.
    pub configurations: Vec<Result<(ResourceId, Value), String>>,
    /// Why the server refuses a Service.
    pub invalid_service: Option<String>,
}

pub fn secret_name(deployment: &str) -> String {
    format!("{deployment}-service-cert")
}

/// The entry in the Service for one definition: its port, and the pod's.
pub fn service_port(definition: &Value, olm: &Olm) -> (i64, Value) {
    let port = definition["containerPort"]
        .as_int()
        .filter(|&port| port != 0)
        .unwrap_or(443);
    let target = definition
        .get("targetPort")
        .filter(|target| olm.has(Feature::ConversionAndTargetPort) && !target.is_null());
    (port, target.cloned().unwrap_or(port.into()))
}

impl Generated {
    pub fn new(bundle: &Bundle, olm: &Olm) -> Self {
        let (mut objects, mut invalid_service) = (Vec::new(), None);
        for deployment in bundle.csv.at("spec.install.spec.deployments").items() {
            let name = deployment["name"].text();
            let definitions = bundle.api_services().iter().chain(bundle.webhooks());
            let mut ports: Vec<(i64, Value)> = Vec::new();
            for entry in definitions
                .filter(|d| d["deploymentName"].text() == name)
                .map(|d| service_port(d, olm))
            {
                match ports.iter().find(|(port, _)| *port == entry.0) {
                    None => ports.push(entry),
                    Some(same) if *same == entry => {}
                    Some(_) => {
                        invalid_service = Some(format!(
                            "two definitions on {name} share port {}, and not their targetPort",
                            entry.0
                        ))
                    }
                }
            }
            if ports.is_empty() {
                continue;
            }
            if name.contains('.') {
                invalid_service = Some(format!("a Service's name cannot hold the dot in {name}"));
            }
            let secret = secret_name(name);
            let ports: Vec<_> = ports
                .iter()
                .map(|(port, target)| json!({ "port": port, "targetPort": target }))
                .collect();
            let service = json!({
                "metadata": { "annotations": wiring::serving_cert_annotation(&secret) },
                "spec": { "selector": deployment.at("spec.selector.matchLabels"), "ports": ports },
            });
            objects.push((
                ResourceId::new(kind::SERVICE, NAMESPACE, &format!("{name}-service")),
                service.into(),
            ));
            let mounted = deployment.edit("spec.template.spec", &|pod| {
                mount_certificate(pod, &secret, olm)
            });
            objects.push((ResourceId::new(kind::DEPLOYMENT, NAMESPACE, name), mounted));
        }
        let configurations = bundle
            .webhooks()
            .iter()
            .map(|definition| configuration(bundle, definition, olm))
            .collect();
        Self {
            objects,
            configurations,
            invalid_service,
        }
    }
}

fn mount_certificate(pod: &Value, secret: &str, olm: &Olm) -> Value {
    MOUNTS.iter().filter(|(.., since)| olm.has(*since)).fold(
        pod.clone(),
        |pod, &(name, path, _)| {
            let others = pod["volumes"]
                .items()
                .iter()
                .filter(|volume| volume["name"].text() != name)
                .cloned();
            let volumes = Value::list(
                others.chain([json!({ "name": name, "secret": { "secretName": secret } }).into()]),
            );
            pod.with("volumes", volumes)
                .edit("containers[].volumeMounts", &|mounts| {
                    let (mut mounts, own) = (
                        mounts.items().to_vec(),
                        json!({ "name": name, "mountPath": path }).into(),
                    );
                    match mounts.iter_mut().find(|mount| {
                        mount["name"].text() == name || mount["mountPath"].text() == path
                    }) {
                        Some(mount) if mount["name"].text() == name => {}
                        Some(mount) => *mount = own,
                        None => mounts.push(own),
                    }
                    Value::list(mounts)
                })
        },
    )
}

fn configuration(
    bundle: &Bundle,
    definition: &Value,
    olm: &Olm,
) -> Result<(ResourceId, Value), String> {
    let name = definition["generateName"].text();
    if is_conversion(definition) {
        conversion_preconditions(bundle, definition)?;
    }
    let port = match definition["containerPort"].as_int().unwrap_or_default() {
        _ if !olm.has(Feature::CallsContainerPort) => None,
        0 if olm.has(Feature::DefaultsContainerPort) => Some(443),
        0 => {
            return Err(
                "it has no containerPort, so OLM asks for port 0, which the API server refuses"
                    .into(),
            );
        }
        port => Some(port),
    };
    let service = format!(
        "{}-service",
        definition["deploymentName"].text().replace('.', "-")
    );
    let client = json!({ "caBundle": "OLM's", "service": { "namespace": NAMESPACE, "name": service, "port": port } });
    let (kind, object) = match definition["type"].text() {
        "ConversionWebhook" => (
            kind::CRD,
            json!({ "spec": { "conversion": { "strategy": "Webhook", "webhook": { "clientConfig": client } } } }),
        ),
        admission => {
            let kind = if admission.starts_with("Mutating") {
                kind::MUTATING_WEBHOOKS
            } else {
                kind::VALIDATING_WEBHOOKS
            };
            (
                kind,
                json!({ "webhooks": [{ "name": name, "clientConfig": client }] }),
            )
        }
    };
    Ok((ResourceId::new(kind, "", name), object.into()))
}

fn conversion_preconditions(bundle: &Bundle, definition: &Value) -> Result<(), String> {
    let mut modes = bundle.csv.at("spec.installModes").items().iter();
    if modes.any(|mode| (mode["type"].text() == "AllNamespaces") != mode["supported"].is_true()) {
        return Err(
            "a conversion webhook needs AllNamespaces to be the only supported install mode".into(),
        );
    }
    if definition["conversionCRDs"].is_empty() {
        return Err("its conversionCRDs is empty".into());
    }
    for name in definition["conversionCRDs"].texts() {
        if bundle
            .csv
            .at("spec.customresourcedefinitions.owned")
            .find("name", name)
            .is_null()
        {
            return Err(format!("the CSV does not own crd/{name}"));
        }
        let preserves = |crd: &&Value| match crd["spec"].get("preserveUnknownFields") {
            Some(flag) => flag.is_true(),
            None => crd["apiVersion"].text().ends_with("v1beta1"),
        };
        if bundle
            .definitions
            .iter()
            .filter(preserves)
            .any(|crd| crd.at("metadata.name").text() == name)
        {
            return Err(format!("crd/{name} preserves unknown fields"));
        }
    }
    Ok(())
}
