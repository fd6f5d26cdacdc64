use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule, dependencies};
use crate::common::words;

pub static RULE: Rule = Rule {
    name: "late-dependency",
    level: Level::Error,
    needs_from: false,
    summary: "A CRD or Namespace does not precede a manifest that needs it.",
    details: "It is an error if the provider comes later and the update brings it in, since the update then never gets \
        past the user. Otherwise the two race, and it is a warning.",
    quiet: "The outgoing payload already provides it. Without an outgoing payload, the Default feature set gets the \
        provider, so running clusters have it. Built-in providers, and those that operators make, do not count.",
    fix: "rename one of the files, so that the provider is at an earlier run level, or earlier in the same component",
    incidents: "cluster-config-operator PR 244, OCPBUGS-113639",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let target = configuration.target;
    let already_there = configuration.outgoing.unwrap_or(configuration.default);
    for user in target.live() {
        let late = dependencies::to_be_created(user, target).filter_map(|needed| {
            let provider = target
                .live_with_id(&needed.id)
                .next()
                .filter(|first| !target.precedes(first, user))?;
            let is_in_time = target
                .live_with_id(&needed.id)
                .any(|provider| target.precedes(provider, user));
            (!is_in_time && already_there.find(&needed.id).is_none()).then_some((needed, provider))
        });
        let late: Vec<_> = late.collect();
        let Some((needed, provider)) = late
            .iter()
            .max_by_key(|(_, provider)| target.precedes(user, provider))
        else {
            continue;
        };
        let is_later = target.precedes(user, provider);
        let how = if is_later {
            "comes before"
        } else {
            "runs in parallel with"
        };
        let names = || late.iter().map(|(needed, _)| needed.id.short());
        let hit = Hit::new(
            user,
            needed.location(user),
            format!("{} {how} {}", user.id.short(), words::all_of(names())),
        );
        let hit = hit
            .related(provider.name_location("which is made here"))
            .items(names());
        hits.push(hit.unless(
            is_later && configuration.brings_in(&needed.id),
            Level::Warning,
        ));
    }
}
