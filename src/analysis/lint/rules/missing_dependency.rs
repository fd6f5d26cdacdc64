use crate::analysis::lint::dependencies::{self, Dependency};
use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule};
use crate::common::release::{Capabilities, Profile};
use crate::common::resource::kind;
use crate::common::words;
use crate::input::payload::{Location, annotation, object};
use crate::model::cvo::{Loaded, Task};

pub static RULE: Rule = Rule {
    name: "missing-dependency",
    level: Level::Error,
    needs_from: false,
    summary: "A manifest applies where something that it needs does not.",
    details: "Its Namespace, its CRD, its bound role, or its pods' ServiceAccount, ConfigMap or Secret is defined in \
        the payload, but for other profiles, feature sets, gates or capabilities. It is a warning where the task can still succeed: \
        for a bound role, for a provider that the Default feature set gets, and for one that includes no profile, \
        which something else must make.",
    quiet: "The manifest is a tombstone, the volume is optional, or only a binding's subject is missing. On \
        ibm-cloud-managed, the provider is in manifests/, which the host installs.",
    fix: "give both the same profiles, feature sets, gates and capabilities. Adding a capability to an object that has \
        shipped trips implicit-capability, so rename it and add a tombstone",
    incidents: "Bug 2070792, OCPBUGS-85063",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let target = configuration.target;
    for user in target.live() {
        let role = object::bound_role(&user.id, &user.object).map(Dependency::from);
        let needed = dependencies::to_be_created(user, target)
            .chain(role)
            .chain(dependencies::to_start(user));
        let missing: Vec<_> = needed
            .filter_map(|needed| Some((absence(&needed, user, target)?, needed)))
            .collect();
        let Some(((_, provider), first)) = missing.first() else {
            continue;
        };
        let names = || missing.iter().map(|(_, needed)| needed.id.short());
        let message = format!(
            "{} applies without {}",
            user.id.short(),
            words::all_of(names())
        );
        let is_always = missing.iter().any(|((lacks, _), _)| lacks.is_empty());
        let lacks = missing
            .iter()
            .filter(|_| !is_always)
            .flat_map(|((lacks, _), _)| lacks.clone())
            .collect();
        let hit = Hit::new(user, first.location(user), message)
            .related(provider.clone())
            .items(names());
        let fails = missing
            .iter()
            .any(|((lacks, _), needed)| stops_update(needed, lacks, configuration));
        hits.push(
            hit.when(target.needs(user).clone(), lacks)
                .unless(fails, Level::Warning),
        );
    }
}

fn stops_update(needed: &Dependency, lacks: &Capabilities, configuration: &Context<'_>) -> bool {
    let mut providers = configuration.target.reading.with_id(&needed.id);
    let is_made_elsewhere = providers.all(|provider| provider.steering.profiles.is_empty());
    let is_left_from_default = lacks.is_empty() && configuration.default.find(&needed.id).is_some();
    !(needed.id.is_any(kind::ROLES) || is_made_elsewhere || is_left_from_default)
}

/// The capabilities whose lack keeps the provider out (none, if it is out anyway), and where that shows.
fn absence(needed: &Dependency, user: &Task, target: &Loaded) -> Option<(Capabilities, Location)> {
    let lacked =
        |provider: &Task| &(target.needs(provider) - target.needs(user)) - &target.always_enabled;
    if let Some(provider) = target
        .live_with_id(&needed.id)
        .min_by_key(|provider| lacked(provider).len())
    {
        let lacks = Some(lacked(provider)).filter(|lacks| !lacks.is_empty())?;
        return Some((
            lacks,
            provider.annotation_location(
                annotation::CAPABILITY,
                format!("{} needs this", needed.id.short()),
            ),
        ));
    }
    let defined = || {
        target
            .reading
            .with_id(&needed.id)
            .filter(|manifest| !manifest.steering.is_tombstone())
    };
    if target.configuration().profile == Profile::hosted()
        && defined().any(|manifest| manifest.file.is_own)
    {
        return None;
    }
    let provider = defined().max_by_key(|manifest| {
        manifest
            .steering
            .profiles
            .iter()
            .any(|name| **name == *target.configuration().profile)
    })?;
    let (key, why) = target.dropped(provider).map_or_else(
        || {
            (
                annotation::CAPABILITY.into(),
                "it needs an unknown capability".into(),
            )
        },
        |dropped| (dropped.key(), dropped.to_string()),
    );
    Some((
        Capabilities::new(),
        provider.annotation_location(&key, format!("left out: {why}")),
    ))
}
