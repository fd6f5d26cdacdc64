use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule};
use crate::model::wiring::Call;
use crate::model::wiring::World;

pub static RULE: Rule = Rule {
    name: "webhook-order",
    level: Level::Warning,
    needs_from: true,
    summary: "A new webhook is configured before its server is there.",
    details: "A webhook that fails closed, or a conversion webhook, precedes its Service or Deployment. Until they \
        run, the requests that it intercepts fail.",
    quiet: "The outgoing payload already serves it.",
    fix: "rename the files, so that the configuration follows its Service and Deployment",
    incidents: "OCPBUGS-15834",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let target = configuration.target;
    let world = World::new(target.live().map(|task| (&task.id, &task.object)));
    let outgoing = World::new(
        configuration
            .outgoing_live()
            .map(|task| (&task.id, &task.object)),
    );
    for task in target.live() {
        for call in Call::all_in(&task.id, &task.object)
            .iter()
            .filter(|call| call.fails_closed)
        {
            let old_calls = configuration
                .had(&task.id)
                .map(|old| Call::all_in(&old.id, &old.object))
                .unwrap_or_default();
            if old_calls.iter().any(|old| old.name == call.name) || outgoing.trace(call).reachable {
                continue;
            }
            let wiring = world.trace(call);
            let mut parts = wiring
                .service
                .iter()
                .chain(&wiring.workloads)
                .filter_map(|id| target.live_with_id(id).next());
            if let Some(part) = parts.find(|part| target.precedes(task, part)) {
                let message = format!(
                    "the new webhook {} is configured before {}",
                    call.name,
                    part.id.short()
                );
                hits.push(
                    Hit::new(task, task.name_location("calls start here"), message)
                        .related(part.name_location("and this comes later")),
                );
            }
        }
    }
}
