use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule};

pub static RULE: Rule = Rule {
    name: "file-name",
    level: Level::Warning,
    needs_from: false,
    summary: "A file's name gives no run level and component.",
    details: "A name must start `0000_<digits>_<component>_`, with only letters, digits and single dashes in the \
        component. Otherwise its tasks cut their run level in two, and hold up everything else.",
    quiet: "",
    fix: "name it 0000_<run level>_<component>_<anything>.yaml",
    incidents: "machine-config-operator PR 3837",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let target = configuration.target;
    for tasks in target
        .tasks
        .chunk_by(|a, b| a.file.name == b.file.name)
        .filter(|tasks| tasks[0].file.position.is_none())
    {
        let file = &tasks[0].file;
        // The same manifest stands for the file in every configuration.
        let first = target
            .reading
            .manifests
            .iter()
            .find(|manifest| manifest.file.name == file.name)
            .unwrap_or(&tasks[0].manifest);
        let message = format!(
            "`{}` gives no run level and component, so it acts as a barrier",
            file.name
        );
        hits.push(Hit {
            id: Some(first.id.clone()),
            ..Hit::general(file.location(0), message)
        });
    }
}
