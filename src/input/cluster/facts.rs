//! What each kind of object says of its cluster.

use super::description::{Description, History, OperatorStatus, StatusCondition, UpdateStatus};
use super::fields::Fields;
use super::{Base, Gates};
use crate::common::release::{Baseline, FeatureSet, Profile};
use crate::common::resource::ResourceId;
use crate::common::yaml::{self, Value};
use crate::common::{Error, Result};

const OPERATOR: &str = "cluster-version-operator";
const CAPABILITY_KEYS: [&str; 2] = ["baselineCapabilitySet", "additionalEnabledCapabilities"];

/// Strongest first: live objects win over install day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Witness {
    Deployment,
    Pod,
    ClusterVersion,
    FeatureGate,
    HostedCluster,
    Infrastructure,
    ClusterOperator,
    /// The install-config that a cluster keeps.
    ConfigMap,
    InstallConfig,
}

pub struct Fact {
    pub witness: Witness,
    pub place: String,
    pub description: Description,
}

/// `None` for an object that says nothing.
pub fn read(fields: &Fields<'_>, object: &Value, kind: &str) -> Result<Option<Fact>> {
    let name = object.at("metadata.name").text();
    let place = || fields.place(object.span);
    let (witness, description) = match kind {
        "ClusterVersion" => (Witness::ClusterVersion, cluster_version(fields, object)?),
        "HostedCluster" => (Witness::HostedCluster, hosted_cluster(fields, object)?),
        "FeatureGate" => (Witness::FeatureGate, feature_gate(fields, object, "spec")?),
        "Deployment" if name == OPERATOR => (
            Witness::Deployment,
            operator_pod(fields, object.at("spec.template")),
        ),
        "Pod" if name.starts_with(OPERATOR) => (Witness::Pod, operator_pod(fields, object)),
        "Infrastructure" => {
            const TOPOLOGY: &str = "status.controlPlaneTopology";
            let profile = if object.at(TOPOLOGY).text() == "External" {
                Profile::hosted()
            } else {
                Profile::default()
            };
            let profile = fields.given(object, TOPOLOGY, profile.to_string());
            (
                Witness::Infrastructure,
                Description {
                    profile,
                    ..Description::default()
                },
            )
        }
        "ClusterOperator" => {
            let status = OperatorStatus {
                conditions: conditions(object, ""),
                versions: object.at("status.versions").clone(),
            };
            (
                Witness::ClusterOperator,
                Description {
                    operators: [(name.into(), status)].into(),
                    ..Description::default()
                },
            )
        }
        "ConfigMap" if name == "cluster-config-v1" => {
            let (text, path) = (
                object.at("data.install-config").text(),
                format!("{} (install-config)", place()),
            );
            let documents = yaml::read_stream(text, &path)?;
            let Some(config) = documents.first().filter(|config| is_install_config(config)) else {
                return Ok(None);
            };
            (
                Witness::ConfigMap,
                install_config(&Fields::new(&path, text), config)?,
            )
        }
        "" if is_install_config(object) => {
            (Witness::InstallConfig, install_config(fields, object)?)
        }
        _ => return Ok(None),
    };
    Ok(Some(Fact {
        witness,
        place: place(),
        description,
    }))
}

fn is_install_config(object: &Value) -> bool {
    object.get("baseDomain").is_some()
}

fn or_default(name: String, default: &str) -> String {
    if name.is_empty() {
        default.into()
    } else {
        name
    }
}

fn capabilities(fields: &Fields<'_>, object: &Value, path: &str) -> Result<Description> {
    let [baseline, additional] = CAPABILITY_KEYS.map(|key| format!("{path}.{key}"));
    let base = Base::Baseline(or_default(
        fields.name(object, &baseline)?,
        &Baseline::current(),
    ));
    let names = fields.names(object, &additional)?;
    fields.only_keys(object, path, &CAPABILITY_KEYS)?;
    fields.not_beside(object, &CAPABILITY_KEYS, path)?;
    fields.not_beside(&object["spec"], &CAPABILITY_KEYS, path)?;
    let (base, additional) = (
        fields.given(object, &baseline, base),
        fields.given(object, &additional, names),
    );
    Ok(Description {
        base,
        additional,
        ..Description::default()
    })
}

fn cluster_version(fields: &Fields<'_>, object: &Value) -> Result<Description> {
    const ENABLED: &str = "status.capabilities.enabledCapabilities";
    fields.not_beside(object, &["capabilities", "overrides"], "spec")?;
    let mut unmanaged = Vec::new();
    for entry in fields.list(object, "spec.overrides")? {
        if entry["unmanaged"].to_string().eq_ignore_ascii_case("true") {
            let [group, kind, namespace, name] =
                ["group", "kind", "namespace", "name"].map(|key| entry[key].text());
            unmanaged.push(ResourceId::new((group, kind), namespace, name).to_string());
        }
    }
    Ok(Description {
        already_enabled: fields.given(object, ENABLED, fields.names(object, ENABLED)?),
        unmanaged: fields.given(object, "spec.overrides", unmanaged),
        history: Some(history(fields, &object["status"], conditions(object, ""))),
        cluster_id: object.at("spec.clusterID").non_empty_text().map(Into::into),
        force: object.at("spec.desiredUpdate.force").is_true() && !is_settled(&object["status"]),
        ..capabilities(fields, object, "spec.capabilities")?
    })
}

fn hosted_cluster(fields: &Fields<'_>, object: &Value) -> Result<Description> {
    let (disabled, enabled) = ("spec.capabilities.disabled", "spec.capabilities.enabled");
    fields.only_keys(object, "spec.capabilities", &["disabled", "enabled"])?;
    Ok(Description {
        base: fields.given(
            object,
            disabled,
            Base::HostedWithout(fields.names(object, disabled)?),
        ),
        additional: fields.given(object, enabled, fields.names(object, enabled)?),
        profile: fields.given(object, "kind", Profile::hosted().to_string()),
        history: Some(history(
            fields,
            object.at("status.version"),
            conditions(object, "ClusterVersion"),
        )),
        cluster_id: object.at("spec.clusterID").non_empty_text().map(Into::into),
        name: Some(ResourceId::of(object).qualified()),
        ..feature_gate(fields, object, "spec.configuration.featureGate")?
    })
}

fn install_config(fields: &Fields<'_>, config: &Value) -> Result<Description> {
    let mut gates = Gates::default();
    for entry in fields.names(config, "featureGates")? {
        let switch = entry
            .split_once('=')
            .and_then(|(gate, on)| Some((gate, on.to_lowercase().parse().ok()?)));
        let malformed = || {
            Error::at(
                fields.place(config["featureGates"].span),
                "a gate is Name=true or Name=false",
            )
        };
        let (gate, on) = switch.ok_or_else(malformed)?;
        gates.custom.insert(gate.into(), on);
    }
    let feature_set = or_default(fields.name(config, "featureSet")?, &FeatureSet::default());
    Ok(Description {
        feature_set: fields.given(config, "featureSet", feature_set),
        gates: fields
            .given(config, "featureGates", gates)
            .filter(|gates| gates.value != Gates::default()),
        ..capabilities(fields, config, "capabilities")?
    })
}

fn feature_gate(fields: &Fields<'_>, object: &Value, spec: &str) -> Result<Description> {
    let mut gates = Gates::default();
    for (key, on) in [("enabled", true), ("disabled", false)] {
        let names = fields.names(object, &format!("{spec}.customNoUpgrade.{key}"))?;
        gates
            .custom
            .extend(names.iter().map(|name| (name.as_str().into(), on)));
    }
    for entry in object.at("status.featureGates").items() {
        let enabled = entry["enabled"]
            .items()
            .iter()
            .map(|gate| gate["name"].text().into());
        gates
            .by_version
            .insert(entry["version"].text().into(), enabled.collect());
    }
    let path = format!("{spec}.featureSet");
    Ok(Description {
        feature_set: fields.given(
            object,
            &path,
            or_default(fields.name(object, &path)?, &FeatureSet::default()),
        ),
        gates: fields
            .given(object, "status.featureGates", gates)
            .filter(|gates| gates.value != Gates::default()),
        ..Description::default()
    })
}

fn operator_pod(fields: &Fields<'_>, pod: &Value) -> Description {
    let variables = &pod.at("spec.containers").find("name", OPERATOR)["env"];
    let variable = |name| {
        let variable = variables.find("name", name);
        fields.given(
            variable,
            "value",
            variable["value"].non_empty_text()?.to_owned(),
        )
    };
    Description {
        profile: variable("CLUSTER_PROFILE"),
        exclusion: variable("EXCLUDE_MANIFESTS"),
        ..Description::default()
    }
}

fn is_settled(status: &Value) -> bool {
    status["history"]
        .items()
        .first()
        .is_none_or(|newest| newest["state"].text() != "Partial")
}

fn history(fields: &Fields<'_>, status: &Value, conditions: Vec<StatusCondition>) -> History {
    let entries = status["history"].items();
    let mut from_current = entries
        .iter()
        .skip_while(|entry| entry["state"].text() != "Completed");
    let current = from_current.next();
    let text = |entry: &Value, key: &str| entry[key].non_empty_text().map(String::from);
    let is_refused = StatusCondition::find(&conditions, "ReleaseAccepted")
        .is_some_and(|c| c.holds == Some(false));
    let has_begun = !is_settled(status);
    let target = entries
        .first()
        .filter(|_| has_begun)
        .and_then(|entry| text(entry, "version"))
        .unwrap_or_default();
    History {
        version: current.and_then(|entry| fields.given(entry, "version", text(entry, "version")?)),
        image: text(current.unwrap_or(&status["desired"]), "image"),
        previous_version: from_current.next().and_then(|entry| text(entry, "version")),
        update: (has_begun || is_refused).then(|| UpdateStatus {
            target,
            has_begun,
            conditions,
            ..UpdateStatus::default()
        }),
    }
}

/// The conditions whose type starts with `prefix`, without it.
fn conditions(object: &Value, prefix: &str) -> Vec<StatusCondition> {
    let read = |condition: &Value| {
        let kind = condition["type"].text().strip_prefix(prefix)?;
        let holds = condition["status"]
            .to_string()
            .to_lowercase()
            .parse::<bool>()
            .ok();
        // A HostedCluster tells of Failing by its opposite.
        let (kind, holds) = if kind == "Succeeding" {
            ("Failing", holds.map(|holds| !holds))
        } else {
            (kind, holds)
        };
        let [reason, message] = ["reason", "message"].map(|key| condition[key].text().into());
        Some(StatusCondition {
            kind: kind.into(),
            holds,
            reason,
            message,
        })
    };
    object
        .at("status.conditions")
        .items()
        .iter()
        .filter_map(read)
        .collect()
}
