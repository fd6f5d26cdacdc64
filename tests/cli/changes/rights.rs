//! Rights that roles and bindings gain or lose.

use super::{changed, concerns, update};
use crate::support::{Sandbox, manifest, rows};
use insta::assert_snapshot;

const RBAC: &str = "rbac.authorization.k8s.io/v1";

const TILL: &str = "{kind: ServiceAccount, namespace: shop, name: till}";

const EVERYONE: &str = "{kind: Group, name: 'system:authenticated'}";

/// Makes a ClusterRole with one rule.
fn role(name: &str, group: &str, resources: &str, verbs: &str) -> String {
    let rule = format!("{{apiGroups: ['{group}'], resources: [{resources}], verbs: [{verbs}]}}");
    manifest(
        &format!("{RBAC} ClusterRole {name}"),
        &[],
        &format!("rules: [{rule}]"),
    )
}

fn labelled(manifest: &str, label: &str) -> String {
    manifest.replacen(
        "  annotations:",
        &format!("  labels: {{{label}}}\n  annotations:"),
        1,
    )
}

/// `head` is `ClusterRoleBinding NAME` or `RoleBinding NAMESPACE/NAME`.
fn binding(head: &str, role: &str, subject: &str) -> String {
    let reference =
        format!("{{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {role}}}");
    manifest(
        &format!("{RBAC} {head}"),
        &[],
        &format!("roleRef: {reference}\nsubjects: [{subject}]"),
    )
}

fn escalations(old: &str, new: &str) -> Vec<String> {
    let findings = rows(
        &update(old, new).json("diff old new")["findings"],
        &["rule", "message"],
    );
    let messages = findings
        .iter()
        .filter_map(|row| row.strip_prefix("rbac-escalation "));
    messages.map(String::from).collect()
}

#[test]
fn only_rights_that_are_new_are_wider() {
    let rule = |resources, verbs| {
        format!("rules: [{{apiGroups: [''], resources: [{resources}], verbs: [{verbs}]}}]")
    };
    let role = |old: &str, new: &str| {
        concerns(&changed(
            "rbac.authorization.k8s.io/v1 ClusterRole a",
            old,
            new,
        ))
    };
    assert_eq!(
        role(&rule("pods", "get"), &rule("pods, secrets", "get")),
        ["wider-rbac may now get secrets"]
    );
    assert!(role(&rule("'*'", "'*'"), &rule("pods, secrets", "get")).is_empty());
}

#[test]
fn a_grant_of_cluster_admin_leads_its_list() {
    let sandbox = Sandbox::new();
    let binding = |name, role, subjects| {
        let head = format!("rbac.authorization.k8s.io/v1 ClusterRoleBinding {name}");
        manifest(
            &head,
            &[],
            &format!("roleRef: {{name: {role}}}\nsubjects: [{subjects}]"),
        )
    };
    let user = "{kind: User, name: a}";
    let new = [
        ("50_a_00", binding("a", "view", user)),
        ("50_z_00", binding("z", "cluster-admin", user)),
    ];
    sandbox.update(&[("50_a_00", binding("a", "view", ""))], &new);
    let details = rows(
        &sandbox.json("diff old new")["summary"]["attention"][0]["items"],
        &["detail"],
    );
    assert_eq!(
        details,
        [
            "grants clusterrole/cluster-admin to user a",
            "grants clusterrole/view to user a"
        ]
    );
}

#[test]
fn a_power_is_found_through_aggregation_even_in_a_cycle() {
    let whole = |name: &str, own: &str, wanted: &str| {
        let rule = format!(
            "aggregationRule: {{clusterRoleSelectors: [{{matchLabels: {{part: {wanted}}}}}]}}"
        );
        labelled(
            &manifest(&format!("{RBAC} ClusterRole {name}"), &[], &rule),
            &format!("part: {own}"),
        )
    };
    let old = whole("outer", "one", "two")
        + &whole("inner", "two", "one")
        + &binding("ClusterRoleBinding a", "outer", TILL);
    let tokens = role("tokens", "", "serviceaccounts/token", "create");
    assert!(escalations(&old, &(old.clone() + &tokens)).is_empty());
    let new = old.clone() + &labelled(&tokens, "part: one");
    assert_eq!(
        escalations(&old, &new),
        ["the account shop/till may now act as other accounts, through clusterrole/outer"]
    );
    update(&old, &new)
        .run("diff old new")
        .says("clusterrole/tokens: adds its rights to inner");
}

#[test]
fn a_power_that_the_account_had_by_another_way_is_not_new() {
    let old = binding("ClusterRoleBinding a", "cluster-admin", TILL);
    let new = role("b", "rbac.authorization.k8s.io", "roles", "bind")
        + &binding("ClusterRoleBinding b", "b", TILL);
    assert!(escalations(&old, &new).is_empty());
    assert_eq!(
        escalations(&new, &old),
        ["the account shop/till may now do everything, through clusterrole/cluster-admin"]
    );
}

#[test]
fn everyones_rights_are_compared_namespace_by_namespace() {
    let bound = |head| role("reader", "", "pods", "get") + &binding(head, "reader", EVERYONE);
    let (everywhere, in_shop) = (bound("ClusterRoleBinding a"), bound("RoleBinding shop/a"));
    assert!(escalations(&everywhere, &in_shop).is_empty());
    assert_eq!(escalations(&in_shop, &everywhere).len(), 1);
    assert_eq!(
        escalations(&in_shop, &bound("RoleBinding bank/a")),
        [
            "the group system:authenticated may now get pods in namespace/bank, through clusterrole/reader"
        ]
    );
}

#[test]
fn a_role_outside_the_payload_is_one_right() {
    let bound = |name, role| binding(&format!("ClusterRoleBinding {name}"), role, EVERYONE);
    assert!(escalations(&bound("a", "view"), &bound("b", "view")).is_empty());
    assert_eq!(
        escalations(&bound("a", "view"), &bound("b", "edit")),
        ["the group system:authenticated gains the rights of clusterrole/edit"]
    );
}

#[test]
fn a_role_reads_as_rights_and_a_grant_to_many_roles_is_one_line() {
    let roles = |resources| {
        ["a", "b", "c"]
            .map(|name| role(name, "", resources, "get"))
            .concat()
    };
    let old =
        roles("pods") + &role("d", "", "pods, nodes", "get") + &role("e", "", "pods, nodes", "get");
    let new = roles("pods, secrets")
        + &role("d", "", "secrets, services, pods", "get")
        + &role("e", "", "nodes, pods", "get")
        + &role("f", "rbac.authorization.k8s.io", "roles", "escalate, bind");
    assert_snapshot!(update(&old, &new).run("diff old new --show rbac,resources -v"));
}

#[test]
fn the_releases_version_in_a_rule_is_no_new_right() {
    let lease = |version| {
        let rule = format!(
            "{{apiGroups: [''], resources: [configmaps], resourceNames: [lock-{version}], verbs: [get]}}"
        );
        manifest(
            &format!("{RBAC} ClusterRole a"),
            &[],
            &format!("rules: [{rule}]"),
        )
    };
    let sandbox = update(&lease("4.18.0"), &lease("4.18.1"));
    sandbox
        .run("diff old new -v")
        .says("1 version string")
        .never_says("rights")
        .never_says("RBAC");
}
