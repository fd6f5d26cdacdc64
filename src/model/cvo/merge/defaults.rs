//! The values that the API server fills in.

use super::quantity;
use crate::common::resource::{ResourceId, kind};
use crate::common::yaml::{self, Value};
use crate::input::payload::object;
use base64::Engine;
use std::sync::LazyLock;

static TABLE: LazyLock<Value> = LazyLock::new(|| {
    yaml::read_stream(include_str!("defaults.yaml"), "defaults.yaml")
        .ok()
        .and_then(|mut all| all.pop())
        .unwrap_or_default()
});

pub fn built_in(id: &ResourceId, object: &Value) -> Value {
    let object = fill(object, &TABLE[&id.group][&id.kind]);
    let object = object::pod_template_path(id).map_or(object.clone(), |path| {
        object.edit(&format!("{path}.spec"), &pod)
    });
    derived(id, &object)
}

fn fill(value: &Value, defaults: &Value) -> Value {
    if let [each] = defaults.items() {
        return if value.is_list() {
            Value::list(value.items().iter().map(|item| fill(item, each)))
        } else {
            value.clone()
        };
    }
    if !defaults.is_map() || !(value.is_map() || value.is_null()) {
        return if value.is_null() {
            defaults.clone()
        } else {
            value.clone()
        };
    }
    defaults
        .entries()
        .iter()
        .fold(value.clone(), |value, entry| {
            match entry.key.strip_suffix('?') {
                Some(key) if value[key].is_null() => value,
                key => {
                    let key = key.unwrap_or(&entry.key);
                    value.with(key, fill(&value[key], &entry.value))
                }
            }
        })
}

fn or(object: &Value, path: &str, default: impl Into<Value>) -> Value {
    if object.at(path).is_null() {
        object.set(path, &default.into())
    } else {
        object.clone()
    }
}

/// The defaults that depend on other fields.
fn derived(id: &ResourceId, object: &Value) -> Value {
    let rolling =
        |path: &str, unavailable: Value, surge: Value| match object.at(path)["type"].text() {
            "RollingUpdate" => {
                let object = or(
                    object,
                    &format!("{path}.rollingUpdate.maxUnavailable"),
                    unavailable,
                );
                or(&object, &format!("{path}.rollingUpdate.maxSurge"), surge)
            }
            _ => object.clone(),
        };
    match (id.group.as_str(), id.kind.as_str()) {
        kind::DEPLOYMENT => rolling("spec.strategy", "25%".into(), "25%".into()),
        kind::DAEMON_SET => rolling("spec.updateStrategy", 1.into(), 0.into()),
        kind::SERVICE => object.edit("spec.ports[]", &|port| {
            or(port, "targetPort", port["port"].clone())
        }),
        kind::ROLE_BINDING | kind::CLUSTER_ROLE_BINDING => {
            object.edit("subjects[]", &|subject| match subject["kind"].text() {
                "User" | "Group" => or(subject, "apiGroup", kind::RBAC),
                _ => subject.clone(),
            })
        }
        kind::CRD => {
            let kind = object.at("spec.names.kind").text();
            let object = or(object, "spec.names.singular", kind.to_lowercase().as_str());
            or(
                &object,
                "spec.names.listKind",
                format!("{kind}List").as_str(),
            )
        }
        kind::NETWORK_POLICY => {
            let egress = (!object.at("spec.egress").is_empty()).then(|| "Egress".into());
            or(
                object,
                "spec.policyTypes",
                Value::list(["Ingress".into()].into_iter().chain(egress)),
            )
        }
        kind::SECRET => {
            let encoded = object["stringData"]
                .map_texts(&|text| base64::prelude::BASE64_STANDARD.encode(text).into());
            object
                .with("stringData", Value::default())
                .with("data", object["data"].with_all(encoded.pairs()))
        }
        _ => object.clone(),
    }
}

fn pod(spec: &Value) -> Value {
    let quantity = |value: &Value| {
        quantity::canonical(&value.to_string()).map_or(value.clone(), |q| q.as_str().into())
    };
    let container = |container: &Value| {
        let image = container["image"]
            .text()
            .rsplit('/')
            .next()
            .unwrap_or_default();
        let floats = image.ends_with(":latest") || !image.contains([':', '@']);
        let mut container = or(
            container,
            "imagePullPolicy",
            if floats { "Always" } else { "IfNotPresent" },
        );
        for path in ["resources.limits", "resources.requests"] {
            container = container.edit(path, &|amounts| {
                amounts.filter_map(|_, amount| Some(quantity(amount)))
            });
        }
        match spec["hostNetwork"].is_true() {
            true => container.edit("ports[]", &|port| {
                or(port, "hostPort", port["containerPort"].clone())
            }),
            false => container,
        }
    };
    let volume = |volume: &Value| match volume.entries().len() {
        1 => volume.with("emptyDir", Value::map::<&str>([])),
        _ => volume.edit("emptyDir.sizeLimit", &quantity),
    };
    let spec = spec
        .edit("containers[]", &container)
        .edit("initContainers[]", &container)
        .edit("volumes[]", &volume);
    // The server keeps the old name of this field in step with the new one.
    or(&spec, "serviceAccountName", spec["serviceAccount"].clone())
        .with("serviceAccount", Value::default())
}

/// A custom resource once its schema has pruned it and filled it in.
pub fn by_schema(value: &Value, schema: &Value) -> Value {
    if value.is_list() {
        return Value::list(
            value
                .items()
                .iter()
                .map(|item| by_schema(item, &schema["items"])),
        );
    }
    if !value.is_map() || !schema.is_map() {
        return value.clone();
    }
    let defaults = schema["properties"]
        .entries()
        .iter()
        .filter(|property| value[&property.key].is_null());
    let filled = defaults.fold(value.clone(), |value, property| {
        value.with(&property.key, property.value["default"].clone())
    });
    filled.filter_map(|key, field| {
        let is_envelope =
            value.get("apiVersion").is_some() && ["apiVersion", "kind", "metadata"].contains(&key);
        match object::field_schema(schema, key) {
            _ if is_envelope => Some(field.clone()),
            _ if field.is_null() => None,
            schema => schema.map(|schema| by_schema(field, schema)),
        }
    })
}
