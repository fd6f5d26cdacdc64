//! What the operator puts into its copy of a manifest before merging.

use crate::common::release::{Behaviour, Release};
use crate::common::resource::kind;
use crate::common::yaml::Value;
use crate::input::payload::{Manifest, RELEASE_IMAGE_PLACEHOLDER};
use crate::model::cvo::Loaded;
use serde_json::json;

const PROXY_VARIABLES: [(&str, &str); 3] = [
    ("HTTP_PROXY", "httpProxy"),
    ("HTTPS_PROXY", "httpsProxy"),
    ("NO_PROXY", "noProxy"),
];

/// What the operator knows of the cluster. Where a dump does not tell, the live object is taken to be right.
#[derive(Default)]
pub struct Surroundings<'a> {
    /// None if no object has such an owner, so that the dump cannot be judged on it.
    pub cluster_version_uid: Option<&'a str>,
    pub proxy: Option<&'a Value>,
}

impl Surroundings<'_> {
    pub fn inject(&self, manifest: &Manifest, live: &Value, release: &Release) -> Value {
        let mut object = manifest.object.clone();
        if let Some(uid) = self
            .cluster_version_uid
            .filter(|_| release.does(Behaviour::SetsOwner))
        {
            let controls = release.does(Behaviour::SetsOwnerAsController)
                && !manifest.steering.is_create_only();
            let owner = json!({ "apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion", "name": "version", "uid": uid });
            let owner = Value::from(owner).with(
                "controller",
                if controls {
                    json!(true).into()
                } else {
                    Value::default()
                },
            );
            object = object.edit("metadata.ownerReferences", &|owners| {
                let others = owners
                    .items()
                    .iter()
                    .filter(|owner| owner["kind"].text() != "ClusterVersion")
                    .cloned();
                let others = Value::list(others);
                if others.is_empty() {
                    Value::list([owner.clone()])
                } else {
                    others
                }
            });
        }
        if manifest.id.is_any(&[kind::DEPLOYMENT, kind::DAEMON_SET]) {
            for list in [
                "spec.template.spec.containers",
                "spec.template.spec.initContainers",
            ] {
                let inject = |own: &Value| {
                    self.container(
                        manifest,
                        own,
                        live.at(list).find("name", own["name"].text()),
                    )
                };
                object = object.edit(&format!("{list}[]"), &inject);
            }
        }
        object
    }

    fn container(&self, manifest: &Manifest, container: &Value, live: &Value) -> Value {
        let image = live["image"].text();
        let mut container =
            container.map_texts(&|text| text.replace(RELEASE_IMAGE_PLACEHOLDER, image).into());
        let mut variables = container["env"].items().to_vec();
        let live_variable =
            |name: &str| Some(live["env"].find("name", name).clone()).filter(Value::is_map);
        if manifest.id == Loaded::deployment_id() {
            for variable in ["KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT"]
                .into_iter()
                .filter_map(live_variable)
            {
                match variables
                    .iter_mut()
                    .find(|own| own["name"] == variable["name"])
                {
                    Some(own) => *own = variable,
                    None => variables.push(variable),
                }
            }
        }
        let proxied = manifest
            .steering
            .get("config.openshift.io/inject-proxy")
            .unwrap_or_default();
        if proxied
            .split(',')
            .any(|name| name == container["name"].text())
        {
            let from_status = |status: &Value| {
                let all = PROXY_VARIABLES.map(|(name, key)| {
                    Value::map([("name", name.into()), ("value", status[key].clone())])
                });
                if all.iter().all(|variable| variable["value"].is_empty()) {
                    Vec::new()
                } else {
                    all.to_vec()
                }
            };
            let from_live = || {
                PROXY_VARIABLES
                    .iter()
                    .filter_map(|(name, _)| live_variable(name))
                    .collect()
            };
            variables.extend(
                self.proxy
                    .map_or_else(from_live, |proxy| from_status(&proxy["status"])),
            );
        }
        if !variables.is_empty() {
            container = container.with("env", Value::list(variables));
        }
        container
    }
}
