use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule};

pub static RULE: Rule = Rule {
    name: "template-field",
    level: Level::Error,
    needs_from: true,
    summary: "The target's manifests/ use a template field that the outgoing operator lacks.",
    details: "The outgoing operator renders the target's templates with its own fields. Through 4.21 it then refuses \
        the release, which is an error; later it skips the file, which is a note.",
    quiet: "",
    fix: "use the field only once every release that updates to this one has it",
    incidents: "OCPBUGS-98572",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let Some(transition) = configuration.transition else {
        return;
    };
    let outgoing = &transition.before.payload.version;
    let (refusals, refuses) = match &transition.preview {
        Ok(preview) => (preview.reading.skipped.as_slice(), false),
        Err(refusal) => (std::slice::from_ref(&**refusal), true),
    };
    for refusal in refusals.iter().filter(|refusal| refusal.in_template) {
        let name = &refusal.location.file().name;
        let first = configuration
            .target
            .reading
            .manifests
            .iter()
            .find(|manifest| manifest.file.name == *name);
        if refuses || first.is_some() {
            let effect = if refuses {
                "refuses this release"
            } else {
                "skips the file until it is replaced"
            };
            let hit = Hit::general(
                refusal.location.clone(),
                format!("the operator of {outgoing} cannot render {name}, and {effect}"),
            );
            hits.push(
                Hit {
                    id: first.map(|manifest| manifest.id.clone()),
                    ..hit
                }
                .note(&refusal.cause)
                .unless(refuses, Level::Note),
            );
        }
    }
}
