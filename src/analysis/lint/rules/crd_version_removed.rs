use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Changed, Check, Hit, Rule};
use crate::common::resource::kind;
use crate::common::words;

pub static RULE: Rule = Rule {
    name: "crd-version-removed",
    level: Level::Error,
    needs_from: true,
    summary: "A version disappears from a CRD.",
    details: "Old clusters may still list it in `status.storedVersions`, and the API server then refuses the CRD. It \
        is an error if it was the storage version, and otherwise a warning.",
    quiet: "",
    fix: "keep the version with `served: false` until the objects are migrated and `storedVersions` no longer lists \
        it",
    incidents: "OCPBUGS-52556",
    check: Check::Change(check),
};

fn check(&Changed { old, new, .. }: &Changed<'_>, hits: &mut Vec<Hit>) {
    if !new.id.is(kind::CRD) {
        return;
    }
    let versions = old.object.at("spec.versions").items().iter();
    let gone: Vec<_> = versions
        .filter(|version| {
            new.object
                .at("spec.versions")
                .find("name", version["name"].text())
                .is_null()
        })
        .collect();
    if let Some(worst) = gone
        .iter()
        .max_by_key(|version| version["storage"].is_true())
    {
        let was_stored = worst["storage"].is_true();
        let message = format!(
            "{} loses {}",
            new.id.short(),
            words::all_of(gone.iter().map(|version| &version["name"]))
        );
        let label = if was_stored {
            "this was the storage version"
        } else {
            "old clusters may have stored this"
        };
        let hit = Hit::new(new, new.field_location("spec.versions", ""), message)
            .related(old.entry_location(worst, "name", label));
        hits.push(hit.unless(was_stored, Level::Warning));
    }
}
