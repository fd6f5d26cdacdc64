use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Hit, Rule};
use crate::input::payload::{Annotations, Manifest};
use crate::model::cvo::Loaded;

pub static RULE: Rule = Rule {
    name: "unreadable-annotations",
    level: Level::Error,
    needs_from: false,
    summary: "An annotation's value is not a string.",
    details: "The operator then sees no annotations at all, and drops the manifest in silence. In YAML 1.1, a plain \
        `yes`, `on`, `n` or `0644` is no string.",
    quiet: "The value is null, from 4.20.",
    fix: "put the value in quotes",
    incidents: "",
    check: Check::Manifest(check),
};

fn check(manifest: &Manifest, target: &Loaded, hits: &mut Vec<Hit>) {
    if let Annotations::HiddenBy(entry) = manifest.steering.seen_by(&target.operator.release) {
        let message = format!(
            "`{}` is not a string, so the operator drops {}",
            entry.key,
            manifest.id.short()
        );
        hits.push(Hit::new(
            manifest,
            manifest.annotation_location(&entry.key, "this hides every annotation"),
            message,
        ));
    }
}
