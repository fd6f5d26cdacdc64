use super::stale_key::is_stale;
use crate::analysis::diff::Edit;
use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Changed, Check, Hit, Rule};
use crate::common::words;
use crate::input::payload::annotation;

pub static RULE: Rule = Rule {
    name: "ignored-change",
    level: Level::Note,
    needs_from: true,
    summary: "A change reaches new installs only.",
    details: "The object is create-only, or the operator's merge leaves that field alone, so updated clusters keep the \
        old value.",
    quiet: "Only an order, a key that steers the operator, or what stale-key reports is changed.",
    fix: "if existing clusters need it, give the object a new name or have its component make the change",
    incidents: "",
    check: Check::Change(check),
};

fn check(
    &Changed {
        new, comparison, ..
    }: &Changed<'_>,
    hits: &mut Vec<Hit>,
) {
    let undelivered = comparison
        .fields
        .iter()
        .filter(|field| field.undelivered && field.change != Edit::Reordered);
    let fields: Vec<_> = undelivered
        .filter(|field| !is_stale(field) && !annotation::steers(field.path.last_key()))
        .collect();
    let mut changes: Vec<String> = fields
        .iter()
        .map(|field| words::quoted(&field.path))
        .collect();
    let is_create_only = new.steering.is_create_only();
    changes.extend((is_create_only && comparison.routine.digests > 0).then(|| "an image".into()));
    if changes.is_empty() {
        return;
    }
    let location = match fields
        .first()
        .map(|field| field.path.follow(&new.object).key_span)
    {
        _ if is_create_only => {
            new.annotation_location(annotation::CREATE_ONLY, "the operator never updates it")
        }
        span => new.at_span(
            span.unwrap_or_default(),
            "the operator's merge leaves this alone",
        ),
    };
    let message = format!(
        "the change to {} of {} reaches new installs only",
        words::some_of(changes, 2),
        new.id.short()
    );
    hits.push(Hit::new(new, location, message));
}
