//! Which feature gates are on.

use super::selection::{Operator, admits_major};
use crate::common::Result;
use crate::common::release::{FeatureSet, Gate};
use crate::input::cluster::Configuration;
use crate::input::payload::{Manifest, Payload, annotation};
use std::collections::BTreeSet;

impl Operator {
    /// The operator that a payload ships, with the gates that hold while it runs.
    pub fn of(payload: &Payload, configuration: &Configuration) -> Result<Self> {
        let listed = configuration.gates.exact.as_ref().or_else(|| {
            configuration
                .gates
                .by_version
                .get(&payload.version.to_string())
        });
        let gates = listed
            .cloned()
            .map_or_else(|| own_gates(payload, configuration), Ok)?;
        Ok(Self {
            release: payload.release.clone(),
            configuration: configuration.clone(),
            gates,
        })
    }
}

fn own_gates(payload: &Payload, configuration: &Configuration) -> Result<BTreeSet<Gate>> {
    let profile = format!("{}{}", annotation::INCLUDE, configuration.profile);
    let fits = |manifest: &Manifest| {
        let in_spec = || manifest.object.at("spec.featureSet").non_empty_text();
        let default = FeatureSet::default();
        let sets = manifest
            .steering
            .feature_set
            .as_deref()
            .or_else(in_spec)
            .unwrap_or(&default);
        manifest.steering.get(&profile).is_some()
            && sets
                .split(',')
                .any(|name| name == &*configuration.feature_set)
            && admits_major(manifest, payload.version.major).is_ok()
    };
    let reading = payload.read(&configuration.profile)?;
    let listing = reading
        .manifests
        .iter()
        .find(|manifest| !manifest.gate_listing().is_empty() && fits(manifest));
    let enabled = listing
        .into_iter()
        .flat_map(|listing| listing.gate_listing()[0]["enabled"].items());
    let own = enabled.map(|gate| Gate::from(gate["name"].text()));
    let custom = &configuration.gates.custom;
    Ok(own
        .chain(custom.keys().cloned())
        .filter(|gate| custom.get(gate) != Some(&false))
        .collect())
}
