//! Checks a description against the payloads, and fills in the defaults.

use super::description::{Description, Given, UpdateStatus};
use super::{Base, Cluster, ClusterValue, Configuration, Gates};
use crate::common::release::{Baseline, Behaviour, Capabilities, Capability, FeatureSet, Profile};
use crate::common::resource::ResourceId;
use crate::common::{Error, Result, words};
use crate::input::payload::Payload;
use std::collections::BTreeSet;

impl Description {
    /// `payloads` starts with the release that the cluster runs, or that it installs.
    pub fn resolve(&self, payloads: &[&Payload]) -> Result<Cluster> {
        let [first, ..] = payloads else {
            return Err(Error::new("no payload was given"));
        };
        // A release without capabilities has no say in which exist.
        let judge = payloads
            .iter()
            .find(|payload| payload.release.does(Behaviour::HasCapabilities))
            .unwrap_or(first);
        let of = |what: &str| format!("{what} of {}", judge.version);
        let known: Capabilities = payloads
            .iter()
            .flat_map(|payload| payload.release.capabilities.clone())
            .collect();
        let known = Vec::from_iter(known);
        let capabilities = |names: &Vec<String>| -> Result<Capabilities> {
            names
                .iter()
                .map(|name| words::choose(name, &known, &of("a capability")))
                .collect()
        };
        let base = check(&self.base, |base| match base {
            Base::Baseline(name) => {
                words::choose(name, &judge.release.baselines(), &of("a baseline"))
                    .map(Base::Baseline)
            }
            Base::HostedWithout(names) => Ok(Base::HostedWithout(respelt(names, &known))),
        })?;
        let profile = check(&self.profile, |name| profile(name, payloads))?;
        let feature_set = check(&self.feature_set, |name| {
            let name = if name.trim().is_empty() {
                &FeatureSet::default()
            } else {
                name.as_str()
            };
            words::choose(
                name,
                &first.release.feature_sets,
                &format!("a feature set of {}", first.version),
            )
        })?;
        // A status may hold any name that a manifest once asked for.
        let enabled = check(&self.already_enabled, |names| {
            match is_flag(&self.already_enabled) {
                true => capabilities(names),
                false => Ok(respelt(names, &known)),
            }
        })?;
        let configuration = Configuration {
            profile: profile.clone().unwrap_or_default(),
            feature_set: feature_set.clone().unwrap_or_default(),
            gates: self
                .gates
                .as_ref()
                .map(|gates| respelt_gates(&gates.value, payloads))
                .unwrap_or_default(),
            exclusion: self
                .exclusion
                .as_ref()
                .map(|given| given.value.clone())
                .unwrap_or_default(),
        };
        let history = self.history.clone().unwrap_or_default();
        let status = history.update.map(|status| UpdateStatus {
            operators: self.operators.clone(),
            ..status
        });
        let is_updating = status.as_ref().is_some_and(|status| status.has_begun);
        let counts_now =
            |name: &Capability| !is_updating || first.release.capabilities.contains(name);
        let (already_enabled, enabled_by_update) =
            enabled.into_iter().flatten().partition(counts_now);
        let mut warnings = self.warnings(payloads);
        let unmanaged = check(&self.unmanaged, |names| {
            unmanaged(
                names,
                is_flag(&self.unmanaged),
                payloads,
                &configuration.profile,
                &mut warnings,
            )
        })?;
        warnings.extend(unknown_gates(&configuration.gates, payloads));
        let mut cluster = Cluster {
            only_exclusion: is_flag(&self.exclusion).then(|| configuration.exclusion.clone()),
            configuration,
            base: base.unwrap_or(Base::Baseline(Baseline::current())),
            additional: check(&self.additional, capabilities)?.unwrap_or_default(),
            already_enabled,
            enabled_by_update,
            unmanaged: unmanaged.unwrap_or_default(),
            previous_version: history.previous_version,
            force: self.force,
            is_described: self.base.is_some()
                || self.additional.is_some()
                || self.already_enabled.is_some(),
            only_profile: profile.filter(|_| is_flag(&self.profile)),
            only_feature_set: feature_set.filter(|_| is_flag(&self.feature_set)),
            status,
            values: Vec::new(),
            warnings,
        };
        cluster.values = self.values(&cluster);
        Ok(cluster)
    }

    fn warnings(&self, payloads: &[&Payload]) -> Vec<String> {
        let update = self
            .history
            .as_ref()
            .and_then(|history| history.update.as_ref());
        let target = update
            .filter(|update| update.has_begun)
            .map(|update| update.target.as_str());
        let first = payloads[0].version.to_string();
        let mut warnings = Vec::new();
        if let Some(runs) = self
            .version()
            .filter(|runs| runs.value != first && !(payloads.len() == 1 && target == Some(&first)))
        {
            let alone = if payloads.len() == 1 {
                "; what an update turns on counts only if its outgoing payload is given too"
            } else {
                ""
            };
            warnings.push(format!(
                "the cluster's version is {} ({}), and the payload's is {first}{alone}",
                runs.value, runs.source
            ));
        }
        warnings.extend(target.map(|target| {
            format!(
                "the cluster is part-way through an update to {target}, so its status already holds that update's gains"
            )
        }));
        if matches!(
            self.base,
            Some(Given {
                value: Base::HostedWithout(_),
                ..
            })
        ) {
            warnings.push(
                "HyperShift removes some 40 files from the payload, which is not modelled".into(),
            );
        }
        warnings
    }

    fn values(&self, cluster: &Cluster) -> Vec<ClusterValue> {
        fn value<T>(name: &'static str, given: &Option<Given<T>>, value: String) -> ClusterValue {
            ClusterValue {
                name,
                value,
                source: given.as_ref().map(|given| given.source.clone()),
                assumed: given.is_none(),
            }
        }
        let Configuration {
            profile,
            feature_set,
            gates,
            exclusion,
        } = &cluster.configuration;
        let base = match &cluster.base {
            Base::Baseline(baseline) => baseline.to_string(),
            Base::HostedWithout(disabled) => {
                format!("hosted (disabled: {})", words::all_of(disabled))
            }
        };
        let gates = match gates {
            Gates {
                exact: Some(exact), ..
            } => words::joined(exact, ","),
            Gates { by_version, .. } if !by_version.is_empty() => {
                format!("as listed for {}", words::all_of(by_version.keys()))
            }
            Gates { custom, .. } if custom.is_empty() => "each payload's own".into(),
            Gates { custom, .. } => {
                words::joined(custom.iter().map(|(gate, on)| format!("{gate}={on}")), ",")
            }
        };
        let enabled = &cluster.already_enabled | &cluster.enabled_by_update;
        let mut values = vec![
            value("baseline", &self.base, base),
            value(
                "enable",
                &self.additional,
                words::joined(&cluster.additional, ","),
            ),
            value(
                "already-enabled",
                &self.already_enabled,
                words::joined(enabled, ","),
            ),
            value("profile", &self.profile, profile.to_string()),
            value("feature-set", &self.feature_set, feature_set.to_string()),
            value("feature-gates", &self.gates, gates),
            value("exclude", &self.exclusion, exclusion.clone()),
            value(
                "unmanaged",
                &self.unmanaged,
                words::joined(&cluster.unmanaged, ","),
            ),
        ];
        values.extend(
            self.version()
                .map(|runs| value("version", &Some(runs.clone()), runs.value.clone())),
        );
        values
    }
}

fn check<T, U>(
    given: &Option<Given<T>>,
    convert: impl FnOnce(&T) -> Result<U>,
) -> Result<Option<U>> {
    given
        .as_ref()
        .map(|given| convert(&given.value).map_err(|error| error.within(&given.source)))
        .transpose()
}

fn is_flag<T>(given: &Option<Given<T>>) -> bool {
    given.as_ref().is_some_and(|given| given.is_flag)
}

fn profile(name: &str, payloads: &[&Payload]) -> Result<Profile> {
    words::choose(name, &Profile::STEERING, "")
        .map(Into::into)
        .or_else(|_| {
            let named = payloads.iter().flat_map(|payload| payload.named_profiles());
            let known: BTreeSet<&str> = named.chain(Profile::STEERING).collect();
            words::choose(name, &Vec::from_iter(known), "a profile").map(Into::into)
        })
}

/// Known names in their own letter case, and others as they are.
fn respelt<T: Ord + Clone + std::fmt::Display + for<'a> From<&'a str>>(
    names: impl IntoIterator<Item = impl std::ops::Deref<Target = impl std::borrow::Borrow<str>>>,
    known: &[T],
) -> BTreeSet<T> {
    let respell = |name: &str| words::choose(name, known, "").unwrap_or_else(|_| name.into());
    names
        .into_iter()
        .map(|name| respell((*name).borrow()))
        .collect()
}

fn respelt_gates(gates: &Gates, payloads: &[&Payload]) -> Gates {
    let exact = gates.exact.as_ref().map(|exact| {
        let known = payloads
            .iter()
            .flat_map(|payload| payload.named_gates())
            .map(Into::into);
        respelt(exact, &known.collect::<Vec<_>>())
    });
    Gates {
        exact,
        ..gates.clone()
    }
}

fn unknown_gates(gates: &Gates, payloads: &[&Payload]) -> Option<String> {
    let exact = gates.exact.as_ref()?;
    let known: BTreeSet<&str> = payloads
        .iter()
        .flat_map(|payload| payload.named_gates())
        .collect();
    let unknown: Vec<_> = exact
        .iter()
        .filter(|gate| !known.contains(&***gate))
        .collect();
    let hint = words::did_you_mean(unknown.first()?, &known)
        .map(|hint| format!("; {hint}"))
        .unwrap_or_default();
    Some(format!(
        "no manifest names the gate {}{hint}",
        words::some_of(unknown.iter().map(words::quoted), 3)
    ))
}

fn unmanaged(
    names: &[String],
    is_typed: bool,
    payloads: &[&Payload],
    profile: &Profile,
    warnings: &mut Vec<String>,
) -> Result<BTreeSet<ResourceId>> {
    if names.is_empty() {
        return Ok(BTreeSet::new());
    }
    let readings = payloads
        .iter()
        .map(|payload| payload.read(profile))
        .collect::<Result<Vec<_>>>()?;
    let is_known = |id: &ResourceId| {
        readings
            .iter()
            .any(|reading| !reading.positions(id).is_empty())
    };
    let known = || {
        readings
            .iter()
            .flat_map(|reading| &reading.manifests)
            .map(|manifest| &manifest.id)
    };
    let mut resolve = |name: &String| match name.parse::<ResourceId>() {
        Ok(id) if is_known(&id) || is_known(&id.without_namespace()) => Ok(id),
        Ok(id) => Ok(match ResourceId::resolve(name, known()) {
            Ok(meant) if is_typed => meant,
            // The operator matches exactly, and an override that names nothing still makes the cluster not upgradeable.
            meant => {
                let hint = meant
                    .map(|meant| format!("; the operator would take {meant}"))
                    .unwrap_or_default();
                warnings.push(format!("the override {id} names no manifest{hint}"));
                id
            }
        }),
        Err(_) => ResourceId::resolve(name, known()),
    };
    names.iter().map(&mut resolve).collect()
}
