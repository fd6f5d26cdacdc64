use crate::analysis::lint::{
    Check, Fault, Faults, Group, Level, Rule, RuleSet, Target, dependencies,
};
use crate::common::resource::{ResourceId, kind};
use crate::model::cvo::{Loaded, Task};
use crate::model::objects::{Binding, ClusterOperator, CredentialsRequest, Pod, Role, View};
use foldhash::HashSet;

pub static RULE: Rule = Rule {
    name: "behind-cluster-operator",
    group: Group::Wiring,
    level: Level::Error,
    since: RuleSet::V1,
    summary: "Something that a component needs is applied only after its ClusterOperator.",
    details: "A component's Deployment, or its ServiceAccount, RBAC, mounted ConfigMaps, CRDs or \
        CredentialsRequests, follow its ClusterOperator in the same chain. The finding is an \
        error for the Deployment, for what its pods need to start, and for what is new in this \
        update, and otherwise a warning. A role that no binding names gets a warning too, since \
        the component presumably binds it for an operand.",
    why: "The chain waits at the ClusterOperator until the component reports the new version. If \
        the component cannot do that without the later object, the update is stuck for good.",
    quiet: "The manifest is of another kind; it is a ServiceAccount, binding, bound role or \
        ConfigMap that the component's Deployments do not use; or it is a role that is \
        aggregated into another.",
    fix: "rename the files, so that the ClusterOperator comes after it",
    incidents: "console-operator PR 782, OCPBUGS-64852, OCPBUGS-16265",
    checks: &[Check::Configuration(check)],
    ..Rule::DEFAULTS
};

/// A need says how much a component depends on one object.
#[derive(Clone, Copy)]
enum Need {
    /// Its pods do not start without it.
    ToStart,
    /// Its pods start, and then use it.
    ToWork,
    /// Nothing in the payload says so, but it probably uses it.
    Presumed,
}

fn check(target: &Target<'_>, faults: &mut Faults) {
    for operator in target.objects.of_kinds(ClusterOperator::KINDS) {
        let late = late_tasks(operator, target.objects.loaded);
        if late.is_empty() {
            continue;
        }
        let component = Component::of(operator, target);
        for task in late {
            let level = match component.need_for(task, target) {
                None => continue,
                Some(Need::ToStart) => Level::Error,
                Some(Need::ToWork) if target.brings_in(&task.id) => Level::Error,
                Some(Need::ToWork | Need::Presumed) => Level::Warning,
            };
            let message = format!(
                "{} follows {}, which waits for the component",
                task.id.short(),
                operator.id.short()
            );
            let fault = Fault::new(task, task.name_location("applied only afterwards"), message);
            faults.push(
                fault
                    .related(operator.name_location("the chain waits here"))
                    .level(level),
            );
        }
    }
}

/// Returns the component's live tasks that follow its ClusterOperator in the chain.
fn late_tasks<'a>(operator: &Task, loaded: &'a Loaded) -> Vec<&'a Task> {
    let order = loaded.update_order();
    let chain = loaded.tasks[operator.index + 1..]
        .iter()
        .take_while(|task| order.share_chain(operator.index, task.index));
    let mut followers: Vec<&Task> = chain
        .filter(|task| task.file.component() == operator.file.component() && loaded.is_live(task))
        .collect();
    // Of a component's several ClusterOperators, only the last is sure to wait for all of it.
    if followers
        .iter()
        .any(|task| task.id.is(kind::CLUSTER_OPERATOR))
    {
        return Vec::new();
    }
    followers.retain(|task| {
        !loaded
            .live_with_id(&task.id)
            .any(|copy| loaded.precedes(copy, operator))
    });
    followers
}

/// This is what the Deployments of one component refer to.
struct Component<'a> {
    deployments: Vec<&'a Task>,
    needed_to_start: HashSet<ResourceId>,
    mounted: HashSet<ResourceId>,
}

impl<'a> Component<'a> {
    fn of(operator: &Task, target: &Target<'a>) -> Self {
        let mut deployments = target.objects.of_kinds(&[kind::DEPLOYMENT]);
        deployments.retain(|deployment| deployment.file.component() == operator.file.component());
        let mut needed_to_start = HashSet::default();
        let mut mounted = HashSet::default();
        for pod in deployments.iter().map(|deployment| Pod::new(deployment)) {
            needed_to_start.extend(
                dependencies::to_start(&pod, target.rule_set)
                    .into_iter()
                    .map(|needed| needed.id),
            );
            mounted.extend(pod.volume_sources().into_iter().map(|source| source.id));
        }
        Self {
            deployments,
            needed_to_start,
            mounted,
        }
    }

    fn need_for(&self, task: &Task, target: &Target<'_>) -> Option<Need> {
        // A CredentialsRequest provides its Secret.
        let provided = CredentialsRequest::of(task)
            .map_or_else(|| task.id.clone(), |request| request.secret().id);
        if task.id.is(kind::DEPLOYMENT) || self.needed_to_start.contains(&provided) {
            return Some(Need::ToStart);
        }
        let is_used = self.mounted.contains(&task.id) || self.has_rights_through(task, target);
        if is_used || task.id.is_any(&[kind::CRD, kind::CREDENTIALS_REQUEST]) {
            return Some(Need::ToWork);
        }
        (target.rule_set >= RuleSet::V2 && is_unbound_role(task, target)).then_some(Need::Presumed)
    }

    fn has_rights_through(&self, rbac: &Task, target: &Target<'_>) -> bool {
        let workloads = target.objects.workloads_using(&rbac.id);
        workloads.iter().any(|workload| {
            self.deployments
                .iter()
                .any(|own| own.index == workload.index)
        })
    }
}

fn is_unbound_role(task: &Task, target: &Target<'_>) -> bool {
    let Some(role) = Role::of(task) else {
        return false;
    };
    let is_aggregated = role
        .labels()
        .iter()
        .any(|label| label.name().contains("aggregate-to-"));
    !is_aggregated
        && target
            .objects
            .all::<Binding>()
            .iter()
            .all(|(_, binding)| binding.role().id != task.id)
}
