//! Steps a CSV through OLM's phases until they settle or repeat.

use super::Olm;
use super::generate::{self, Generated};
use super::release::Feature;
use crate::common::yaml::Value;
use crate::input::bundle::Bundle;
use crate::input::bundle::is_conversion;
use crate::input::payload::object;
use crate::model::wiring::{self, Call, Wiring, World};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Phase {
    Pending,
    InstallReady,
    Installing,
    Succeeded,
    Failed,
    /// Not one of OLM's: the others repeat for ever, and none is Failed.
    Looping,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PhaseChange {
    pub phase: Phase,
    /// OLM's own name for it.
    pub reason: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
}

fn to(phase: Phase, reason: &'static str, cause: impl Into<Option<String>>) -> PhaseChange {
    PhaseChange {
        phase,
        reason,
        cause: cause.into(),
    }
}

pub struct Install {
    pub phase: Phase,
    /// Up to and including the first phase that repeats.
    pub history: Vec<PhaseChange>,
    pub webhooks: Vec<Wiring>,
}

struct Machine<'a> {
    bundle: &'a Bundle,
    olm: &'a Olm,
    generated: Generated,
    cert_dir: Option<&'a str>,
}

impl Install {
    pub fn simulate(bundle: &Bundle, olm: &Olm, cert_dir: Option<&str>) -> Self {
        let machine = Machine {
            bundle,
            olm,
            generated: Generated::new(bundle, olm),
            cert_dir,
        };
        let history = match machine.schema_violation() {
            Some(cause) => vec![to(
                Phase::Failed,
                "NotCreated",
                format!("the API server refuses the CSV: {cause}"),
            )],
            None => machine.run(),
        };
        let entered = |phase| history.iter().any(|change| change.phase == phase);
        let phase = match [Phase::Succeeded, Phase::Failed]
            .into_iter()
            .find(|&phase| entered(phase))
        {
            Some(phase) => phase,
            None if entered(Phase::InstallReady) => Phase::Looping,
            None => Phase::Pending,
        };
        let is_written =
            entered(Phase::InstallReady) && machine.generated.invalid_service.is_none();
        Self {
            phase,
            webhooks: machine.trace(is_written),
            history,
        }
    }

    /// Why it does not succeed.
    pub fn cause(&self) -> Option<&str> {
        self.history
            .iter()
            .find_map(|change| change.cause.as_deref())
    }
}

impl Machine<'_> {
    /// The objects are the same on every attempt, so the phase is all the state there is.
    fn run(&self) -> Vec<PhaseChange> {
        let mut history = vec![to(Phase::Pending, "RequirementsUnknown", None)];
        loop {
            let next = self.step(history[history.len() - 1].phase, history.len() > 2);
            let Some(next) = next else { return history };
            let repeats = history.iter().any(|earlier| earlier.phase == next.phase);
            history.push(next);
            if repeats {
                return history;
            }
        }
    }

    fn step(&self, phase: Phase, was_accepted: bool) -> Option<PhaseChange> {
        let reinstall = |cause| to(Phase::Pending, "NeedsReinstall", cause);
        Some(match phase {
            Phase::Pending => self.requirements(),
            Phase::InstallReady => match self.install_error() {
                Some(cause) => to(Phase::Failed, "InstallComponentFailed", cause),
                None => to(Phase::Installing, "InstallSucceeded", None),
            },
            Phase::Installing => self
                .rebuild_error()
                .map_or_else(|| self.check(), |cause| reinstall(Some(cause))),
            Phase::Failed if was_accepted => reinstall(None),
            Phase::Failed | Phase::Succeeded | Phase::Looping => return None,
        })
    }

    fn definitions(&self) -> impl Iterator<Item = (&Value, Result<(), &String>)> + Clone {
        self.bundle.webhooks().iter().zip(
            self.generated
                .configurations
                .iter()
                .map(|made| made.as_ref().map(drop)),
        )
    }

    fn lacks_deployment(&self, definition: &&Value) -> bool {
        self.bundle
            .deployment(definition["deploymentName"].text())
            .is_null()
    }

    fn schema_violation(&self) -> Option<String> {
        self.bundle.webhooks().iter().find_map(|definition| {
            let required = [
                "generateName",
                "type",
                "sideEffects",
                "admissionReviewVersions",
            ];
            if let Some(key) = required.iter().find(|key| definition[key].is_null()) {
                return Some(format!("a webhook definition lacks `{key}`"));
            }
            let is_admission = ["ValidatingAdmissionWebhook", "MutatingAdmissionWebhook"]
                .contains(&definition["type"].text());
            if !(is_admission
                || (is_conversion(definition) && self.olm.has(Feature::ConversionAndTargetPort)))
            {
                return Some(format!(
                    "this release has no webhook type {}",
                    definition["type"]
                ));
            }
            let port = definition
                .get("containerPort")
                .filter(|port| !port.is_null())?;
            let is_valid =
                |port| (1..=65535).contains(&port) || !self.olm.has(Feature::DefaultsContainerPort);
            (!port.as_int().is_some_and(is_valid))
                .then(|| format!("containerPort {port} is not a number from 1 to 65535"))
        })
    }

    fn requirements(&self) -> PhaseChange {
        if !self
            .bundle
            .csv
            .at("spec.installModes")
            .items()
            .iter()
            .any(|mode| mode["supported"].is_true())
        {
            return to(
                Phase::Failed,
                "UnsupportedOperatorGroup",
                "the CSV supports no install mode".to_owned(),
            );
        }
        if let Some(service) = self
            .bundle
            .api_services()
            .iter()
            .find(|service| self.lacks_deployment(service))
        {
            let cause = format!(
                "an API service names the deployment `{}`, which the CSV lacks",
                service["deploymentName"].text()
            );
            return to(Phase::Pending, "RequirementsNotMet", cause);
        }
        let webhooks = self.bundle.webhooks();
        let invalid = webhooks
            .iter()
            .enumerate()
            .find_map(|(position, definition)| {
                let name = &definition["generateName"];
                if webhooks[..position]
                    .iter()
                    .any(|earlier| earlier["generateName"] == *name)
                {
                    return Some(format!("two definitions are named {name}"));
                }
                definition["rules"]
                    .items()
                    .iter()
                    .find_map(forbidden)
                    .map(|what| format!("{name} has a rule for {what}"))
            });
        match invalid {
            Some(cause) => to(Phase::Failed, "InvalidWebhookDescription", cause),
            None => to(Phase::InstallReady, "AllRequirementsMet", None),
        }
    }

    fn first_unwritten(&self, among: impl Fn(&Value) -> bool) -> Option<String> {
        let mut definitions = self
            .definitions()
            .filter(|(definition, _)| among(definition));
        definitions.find_map(|(definition, made)| {
            Some(format!(
                "{} is not configured: {}",
                definition["generateName"],
                made.err()?
            ))
        })
    }

    fn install_error(&self) -> Option<String> {
        let reported = || {
            self.first_unwritten(|_| true)
                .filter(|_| self.olm.has(Feature::ReportsWebhookErrors))
        };
        self.generated.invalid_service.clone().or_else(reported)
    }

    /// OLM rebuilds the deployments that it expects, with the CA read back from the objects that it wrote.
    fn rebuild_error(&self) -> Option<String> {
        let no_ca = if self.olm.has(Feature::ReadsCaForEachDefinition) {
            self.first_unwritten(|_| true)
        } else {
            let is_consulted = |definition: &Value| {
                !is_conversion(definition) || self.olm.has(Feature::ReadsCaFromCrds)
            };
            let offers_ca = self
                .definitions()
                .any(|(definition, made)| made.is_ok() && is_consulted(definition));
            let not_looked_at =
                || "it looks only at admission webhooks and API services, never at CRDs".to_owned();
            let lacks_ca = !offers_ca
                && self.bundle.api_services().is_empty()
                && !self.bundle.webhooks().is_empty();
            lacks_ca.then(|| {
                self.first_unwritten(is_consulted)
                    .unwrap_or_else(not_looked_at)
            })
        };
        let lost = self
            .bundle
            .webhooks()
            .iter()
            .find(|definition| self.lacks_deployment(definition));
        let lost = lost.map(|d| {
            format!(
                "{} names the deployment `{}`, which the CSV lacks",
                d["generateName"],
                d["deploymentName"].text()
            )
        });
        lost.or(no_ca.map(|cause| format!("OLM cannot read back its CA: {cause}")))
    }

    fn check(&self) -> PhaseChange {
        let unpatched = self
            .first_unwritten(is_conversion)
            .filter(|_| self.olm.has(Feature::ReinstallsUnpatchedCrds));
        if let Some(cause) = unpatched {
            return to(Phase::InstallReady, "InstallWaiting", cause);
        }
        let crashes = self.generated.objects.iter().find_map(|(id, deployment)| {
            let (pod, folder) = (object::pod_template(id, deployment)?, self.cert_dir?);
            let finds_certificate = wiring::has_folder(
                &wiring::mount_paths(pod, &generate::secret_name(&id.name)),
                folder,
            );
            (!finds_certificate).then(|| {
                format!(
                    "{} finds no certificate in {folder}, and never becomes available",
                    id.short()
                )
            })
        });
        match self.first_unwritten(|_| true).or(crashes) {
            Some(cause) => to(
                Phase::Failed,
                "InstallCheckFailed",
                format!("OLM waits 5 minutes in vain: {cause}"),
            ),
            None => to(Phase::Succeeded, "InstallSucceeded", None),
        }
    }

    fn trace(&self, is_written: bool) -> Vec<Wiring> {
        let mut world = World::new(
            self.generated
                .objects
                .iter()
                .map(|(id, object)| (id, object)),
        );
        world.is_complete = true;
        let trace = |(definition, made): (&Value, &Result<_, String>)| {
            let made: Result<&(_, Value), _> = made.as_ref().map_err(String::as_str);
            let made = made.and_then(|made| {
                if is_written {
                    Ok(made)
                } else {
                    Err("the install never gets that far")
                }
            });
            let mut wiring = made
                .ok()
                .and_then(|(id, object)| {
                    Some(world.trace(Call::all_in(id, object).first()?, self.cert_dir))
                })
                .unwrap_or_default();
            if let Err(cause) = made {
                wiring.name = definition["generateName"].text().into();
                wiring.kind = crate::input::bundle::kind_of(definition);
                wiring.broken(
                    "configuration",
                    format!("OLM does not write it: {cause}"),
                    "mend the definition, as the phases say",
                );
            }
            let pod = &self.bundle.deployment(definition["deploymentName"].text())["template"];
            wiring.target_port =
                wiring::target_port(&generate::service_port(definition, self.olm).1, pod)
                    .filter(|_| is_written && pod.is_map());
            wiring
        };
        self.bundle
            .webhooks()
            .iter()
            .zip(&self.generated.configurations)
            .map(trace)
            .collect()
    }
}

/// What OLM forbids a rule to intercept. Its matching is literal, so the real plural names pass.
fn forbidden(rule: &Value) -> Option<&'static str> {
    let has = |key: &str, names: &[&str]| rule[key].texts().any(|name| names.contains(&name));
    let configurations = [
        "*",
        "MutatingWebhookConfiguration",
        "ValidatingWebhookConfiguration",
    ];
    let checks = [
        (has("apiGroups", &["*"]), "all groups"),
        (
            has("apiGroups", &["operators.coreos.com"]),
            "OLM's own group",
        ),
        (
            has("apiGroups", &["admissionregistration.k8s.io"])
                && has("resources", &configurations),
            "webhook configurations",
        ),
    ];
    checks
        .into_iter()
        .find_map(|(is_forbidden, what)| is_forbidden.then_some(what))
}
