//! Which clusters, out of all, gain which capability. It follows from the triggers; no subset is ever tried.

use super::{Cause, Transition, Trigger};
use crate::common::release::{Capabilities, Capability, FeatureSet, Profile};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A cluster gains `capability` if it lacks it, has all of `requires`, and its profile and feature set are listed.
pub struct Exposure {
    pub capability: Capability,
    pub requires: Capabilities,
    pub cause: Cause,
    pub profiles: Vec<Profile>,
    pub feature_sets: Vec<FeatureSet>,
    pub triggers: Vec<Trigger>,
}

type Key = (Cause, Capability, Capabilities);
type SettingsByProfile = Vec<(Profile, Vec<FeatureSet>)>;

pub fn exposures(transitions: &[Arc<Transition>]) -> Vec<Exposure> {
    let mut found: BTreeMap<Key, (SettingsByProfile, Vec<Trigger>)> = BTreeMap::new();
    for transition in transitions {
        let configuration = transition.before.configuration();
        for (key, triggers) in weakest_conditions(transition) {
            let (profiles, all_triggers) = found.entry(key).or_default();
            match profiles
                .iter_mut()
                .find(|(profile, _)| *profile == configuration.profile)
            {
                Some((_, feature_sets)) => feature_sets.push(configuration.feature_set.clone()),
                None => profiles.push((
                    configuration.profile.clone(),
                    vec![configuration.feature_set.clone()],
                )),
            }
            all_triggers.extend(triggers);
        }
    }
    let mut exposures: Vec<Exposure> = Vec::new();
    for ((cause, capability, requires), (profiles, triggers)) in found {
        // Profiles share an entry only if their feature sets agree, so that every listed pair is exposed.
        let first = exposures.len();
        for (profile, feature_sets) in profiles {
            match exposures[first..]
                .iter_mut()
                .find(|exposure| exposure.feature_sets == feature_sets)
            {
                Some(exposure) => exposure.profiles.push(profile),
                None => {
                    let (capability, requires, triggers) =
                        (capability.clone(), requires.clone(), triggers.clone());
                    exposures.push(Exposure {
                        capability,
                        requires,
                        cause,
                        profiles: vec![profile],
                        feature_sets,
                        triggers,
                    });
                }
            }
        }
    }
    exposures
}

/// A condition that implies another with the same cause and capability adds no cluster, and is left out.
fn weakest_conditions(transition: &Transition) -> BTreeMap<Key, Vec<Trigger>> {
    let mut conditions: BTreeMap<Key, Vec<Trigger>> = BTreeMap::new();
    for trigger in transition.effective_triggers() {
        let requires = trigger.requires() - &transition.before.always_enabled;
        conditions
            .entry((trigger.cause, trigger.capability.clone(), requires))
            .or_default()
            .push(trigger.clone());
    }
    for capability in transition
        .forced
        .union(&transition.after.always_enabled)
        .filter(|c| transition.can_gain(c))
    {
        let cause = transition.unconditional_cause(capability);
        conditions.extend(
            cause.map(|cause| ((cause, capability.clone(), Capabilities::new()), Vec::new())),
        );
    }
    let keys: Vec<Key> = conditions.keys().cloned().collect();
    let is_weaker =
        |a: &Key, b: &Key| (a.0, &a.1) == (b.0, &b.1) && a.2 != b.2 && a.2.is_subset(&b.2);
    conditions.retain(|key, _| !keys.iter().any(|other| is_weaker(other, key)));
    conditions
}
