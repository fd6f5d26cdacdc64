use crate::analysis::lint::dependencies::{self, Rights};
use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Context, Hit, Rule, components};
use crate::common::resource::{ResourceId, kind};
use crate::input::payload::object;
use crate::model::cvo::Task;
use std::cell::LazyCell;

pub static RULE: Rule = Rule {
    name: "behind-cluster-operator",
    level: Level::Error,
    needs_from: false,
    summary: "Something that a component needs follows its ClusterOperator.",
    details: "The chain waits at the ClusterOperator until the component reports the new version, so what follows is \
        not there while it tries. It is an error for the Deployment, for what its pods need to start, and for what the \
        update brings in; for the rest of its RBAC, ConfigMaps, CRDs and CredentialsRequests it is a warning.",
    quiet: "The manifest is of another kind, or is an account, RBAC or a ConfigMap that the component's Deployments do \
        not use.",
    fix: "rename the files, so that the ClusterOperator comes after it",
    incidents: "console-operator PR 782, OCPBUGS-64852",
    check: Check::Context(check),
};

fn check(configuration: &Context<'_>, hits: &mut Vec<Hit>) {
    let target = configuration.target;
    let rights = LazyCell::new(|| Rights::of(target));
    let deployments: Vec<&Task> = target
        .live()
        .filter(|task| task.id.is(kind::DEPLOYMENT))
        .collect();
    for operator in components::cluster_operators(target) {
        let is_own = |task: &&Task| {
            task.file.component() == operator.file.component() && target.is_live(task)
        };
        let chain = target.tasks[operator.index + 1..]
            .iter()
            .take_while(|task| {
                target
                    .update_order()
                    .share_chain(operator.index, task.index)
            });
        let followers: Vec<&Task> = chain.filter(is_own).collect();
        // Of a component's several ClusterOperators, only the last is sure to wait for all of it.
        if followers.is_empty()
            || followers
                .iter()
                .any(|task| task.id.is(kind::CLUSTER_OPERATOR))
        {
            continue;
        }
        let deployments: Vec<&Task> = deployments.iter().copied().filter(is_own).collect();
        let is_late = |task: &&Task| {
            !target
                .live_with_id(&task.id)
                .any(|copy| target.precedes(copy, operator))
        };
        for task in followers.into_iter().filter(is_late) {
            let Some(stops_pods) = need(task, &deployments, &rights) else {
                continue;
            };
            let message = format!(
                "{} follows {}, which waits for the component",
                task.id.short(),
                operator.id.short()
            );
            let hit = Hit::new(task, task.name_location("applied only afterwards"), message)
                .related(operator.name_location("the chain waits here"));
            hits.push(hit.unless(
                stops_pods || configuration.brings_in(&task.id),
                Level::Warning,
            ));
        }
    }
}

/// None if the component does not need it; true if its pods do not start without it.
fn need(task: &Task, deployments: &[&Task], rights: &Rights<'_>) -> Option<bool> {
    let secret = task.object.at("spec.secretRef");
    let provided = match task.id.is(kind::CREDENTIALS_REQUEST) {
        true => ResourceId::new(
            kind::SECRET,
            secret["namespace"].text(),
            secret["name"].text(),
        ),
        false => task.id.clone(),
    };
    let starts_with = |deployment: &&Task| {
        dependencies::to_start(deployment)
            .iter()
            .any(|needed| needed.id == provided)
    };
    let uses = |deployment: &&Task| {
        let volumes = object::volumes(
            &deployment.id.namespace,
            deployment.object.at("spec.template"),
        );
        volumes.iter().any(|(volume, _)| volume.id == task.id)
            || rights
                .users(&task.id)
                .iter()
                .any(|user| user.index == deployment.index)
    };
    if task.id.is(kind::DEPLOYMENT) || deployments.iter().any(starts_with) {
        return Some(true);
    }
    (task.id.is_any(&[kind::CRD, kind::CREDENTIALS_REQUEST]) || deployments.iter().any(uses))
        .then_some(false)
}
