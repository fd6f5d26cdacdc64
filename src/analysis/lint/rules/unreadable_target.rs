use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule};

pub static RULE: Rule = Rule {
    name: "unreadable-target",
    level: Level::Error,
    needs_from: true,
    summary: "The outgoing operator cannot read the target, and refuses the update.",
    details: "The target's own operator reads it, but the outgoing one reads it first, by its own rules.",
    quiet: "",
    fix: "start the file with `---`, or write it as plain JSON or block YAML",
    incidents: "",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let Some(transition) = configuration.transition else {
        return;
    };
    if let Some(refusal) = transition
        .preview
        .as_ref()
        .err()
        .filter(|refusal| !refusal.in_template)
    {
        let (outgoing, name) = (
            &transition.before.payload.version,
            &refusal.location.file().name,
        );
        let message =
            format!("the operator of {outgoing} cannot read {name}, and refuses this release");
        hits.push(Hit::general(refusal.location.clone(), message).note(&refusal.cause));
    }
}
