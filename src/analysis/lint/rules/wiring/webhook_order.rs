use crate::analysis::lint::{Check, Fault, Faults, Group, Level, Rule, RuleSet, Target};
use crate::model::cvo::Task;
use crate::model::wiring::Call;

pub static RULE: Rule = Rule {
    name: "webhook-order",
    group: Group::Wiring,
    level: Level::Warning,
    since: RuleSet::V1,
    needs_from: true,
    summary: "A new webhook is configured before its server is there.",
    details: "A new conversion webhook, or a new admission webhook whose failure policy is not \
        `Ignore`, comes before its Service or Deployment in the update's order.",
    why: "Until the server runs, the API server refuses every request that the webhook \
        intercepts. That may include the requests that would start the server.",
    quiet: "The outgoing payload already serves the webhook.",
    fix: "rename the files, so that the configuration follows its Service and Deployment",
    incidents: "OCPBUGS-15834",
    checks: &[Check::Configuration(check)],
    ..Rule::DEFAULTS
};

fn check(target: &Target<'_>, faults: &mut Faults) {
    for task in target.objects.of_kinds(Call::KINDS) {
        for call in Call::all_in(&task.id, &task.object) {
            if call.fails_closed
                && is_new(&call, task, target)
                && let Some(part) = later_part(&call, task, target)
            {
                let message = format!(
                    "the new webhook {} is configured before {}",
                    call.name,
                    part.id.short()
                );
                let fault = Fault::new(task, task.name_location("calls start here"), message);
                faults.push(fault.related(part.name_location("and this comes later")));
            }
        }
    }
}

/// Says whether the outgoing payload neither configures the webhook nor could serve it.
fn is_new(call: &Call<'_>, task: &Task, target: &Target<'_>) -> bool {
    let was_configured = target.had(&task.id).is_some_and(|old| {
        Call::all_in(&old.id, &old.object)
            .iter()
            .any(|old| old.name == call.name)
    });
    !was_configured
        && target
            .outgoing
            .as_ref()
            .is_some_and(|outgoing| !outgoing.world().trace(call, None).reachable)
}

/// Returns the Service or workload of a webhook that is applied only after its configuration.
fn later_part<'a>(call: &Call<'_>, task: &Task, target: &Target<'a>) -> Option<&'a Task> {
    let loaded = target.objects.loaded;
    let wiring = target.objects.world().trace(call, None);
    let mut parts = wiring
        .service
        .iter()
        .chain(&wiring.workloads)
        .filter_map(|id| loaded.live_with_id(id).next());
    parts.find(|part| loaded.precedes(task, part))
}
