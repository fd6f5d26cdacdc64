use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule};
use crate::common::yaml::Value;
use crate::input::payload::{Manifest, annotation};

pub static RULE: Rule = Rule {
    name: "duplicate-resource",
    level: Level::Error,
    needs_from: false,
    summary: "Two manifests define one resource in one configuration.",
    details: "The operator applies both, so they overwrite each other on every pass. A live manifest and a tombstone \
        count. It is a warning if the copies agree but for the annotations that steer the operator.",
    quiet: "The manifests are variants for different profiles, feature sets or gates.",
    fix: "keep one of the two, give each a name of its own, or make their profiles, feature sets or gates disjoint",
    incidents: "Bugs 2084215, 2037168 and 2098508",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let target = configuration.target;
    for second in target
        .tasks
        .iter()
        .filter(|task| !task.is_unique && target.can_apply(task))
    {
        let earlier = target
            .with_id(&second.id)
            .take_while(|first| first.index < second.index);
        let Some(first) = earlier.filter(|first| target.can_apply(first)).last() else {
            continue;
        };
        let (conflicts, how) = match [first, second].map(|task| target.is_tombstone(task)) {
            [true, true] => (false, "has two tombstones"),
            [true, false] | [false, true] => (true, "is both defined and deleted"),
            _ if content(first) == content(second) => {
                (false, "is defined twice, with the same content")
            }
            _ => (true, "is defined twice, and the copies differ"),
        };
        let hit = Hit::new(
            second,
            second.name_location("here"),
            format!("{} {how}", second.id.short()),
        );
        hits.push(
            hit.related(first.name_location("and here"))
                .requiring(&first.steering.capabilities)
                .unless(conflicts, Level::Warning),
        );
    }
}

fn content(manifest: &Manifest) -> Value {
    manifest.object.edit("metadata.annotations", &|all| {
        all.filter_map(|key, value| (!annotation::steers(key)).then(|| value.clone()))
    })
}
