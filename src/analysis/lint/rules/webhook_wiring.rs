use crate::analysis::lint::finding::{Finding, Level};
use crate::analysis::lint::{Check, Context, Hit, Rule};
use crate::model::cvo::Task;
use crate::model::wiring::Call;
use crate::model::wiring::Wiring;
use crate::model::wiring::World;

pub static RULE: Rule = Rule {
    name: "webhook-wiring",
    level: Level::Error,
    needs_from: false,
    summary: "A webhook's Service, port, pods or certificate do not line up.",
    details: "The API server's calls then fail, and the failure policy decides each request. `cvosim webhooks` shows \
        every link.",
    quiet: "A part is absent from the payload and may be made at run time, or a numeric target port is declared by no \
        container.",
    fix: "mend the first link that is broken",
    incidents: "Bug 1838705",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let target = configuration.target;
    let world = World::new(target.live().map(|task| (&task.id, &task.object)));
    for task in target.live() {
        for call in Call::all_in(&task.id, &task.object) {
            hits.extend(hit(task, &call, &world.trace(&call)));
        }
    }
}

fn hit(task: &Task, call: &Call<'_>, wiring: &Wiring) -> Option<Hit> {
    let (message, fix) = problem(wiring)?;
    let key = if wiring.broken_link()?.part == "port" {
        "port"
    } else {
        "name"
    };
    Some(
        Hit::new(
            task,
            task.entry_location(&call.client_config["service"], key, ""),
            message,
        )
        .fix(fix)
        .items([call.name]),
    )
}

/// For one cluster, as `cvosim webhooks` reports it.
pub fn finding(task: &Task, call: &Call<'_>, wiring: &Wiring) -> Option<Finding> {
    let hit = hit(task, call, wiring)?;
    Some(Finding {
        fix: hit.fix?,
        ..RULE
            .finding(hit.message, hit.location.place())
            .about(Some(&task.id), call.name)
    })
}

/// The message and the fix for a webhook that has a broken link.
pub fn problem(wiring: &Wiring) -> Option<(String, String)> {
    let link = wiring.broken_link()?;
    Some((
        format!(
            "the webhook {} is unreachable: {}",
            wiring.name, link.detail
        ),
        link.fix.clone()?,
    ))
}
