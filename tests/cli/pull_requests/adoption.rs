//! Runs the commands of the manual's Prow job, GitHub workflow and git hook.

use super::findings::operator_with_faults;
use super::{Operator, TAG};
use crate::support::project;
use serde_json::Value;

/// Returns the manual's YAML block that holds some text.
fn block(text: &str) -> Value {
    let page = std::fs::read_to_string(project().join("docs/pull-requests.md")).unwrap();
    let mut blocks = page
        .split("```yaml\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    serde_yaml::from_str(blocks.find(|block| block.contains(text)).unwrap()).unwrap()
}

/// Puts the local payload and tag in place of the manual's.
fn local(script: &Value) -> String {
    let script = script.as_str().unwrap();
    script
        .replace("4.19.0", "../p")
        .replace("cluster-dns-operator", TAG)
}

fn merged_into_main() -> Operator {
    let operator = operator_with_faults();
    operator.commit();
    operator.shell("git switch -q --detach main; git merge -q --no-ff change");
    operator
}

#[test]
fn the_prow_job_fails_and_leaves_its_report() {
    let operator = merged_into_main();
    let job = &block("presubmits:")["presubmits"]["openshift/cluster-dns-operator"][0];
    let script = local(&job["spec"]["containers"][0]["args"][0]);
    let setting =
        "git remote remove origin; export ARTIFACTS=.. PULL_BASE_SHA=$(git rev-parse main)";
    operator
        .try_shell(&format!("{setting}\n{script}"))
        .exits(1)
        .says("implicit-capability");
    assert!(operator.0.read("junit_cvosim.xml").contains("<failure"));
}

#[test]
fn the_github_workflow_needs_only_the_commits_that_it_fetches() {
    let operator = merged_into_main();
    let steps = &block("runs-on:")["jobs"]["cvosim"]["steps"];
    let depth = &steps[0]["with"]["fetch-depth"];
    let script = local(&steps.as_array().unwrap().last().unwrap()["run"]);
    let setting = format!(
        "git clone -q --depth {depth} file://$PWD ../checkout; cd ../checkout
        git remote set-url origin {}
        export GITHUB_BASE_REF=main GITHUB_REF=refs/pull/7/merge GITHUB_SHA=$(git rev-parse HEAD)
        export GITHUB_STEP_SUMMARY=../summary.md",
        super::SOURCE
    );
    operator
        .try_shell(&format!("{setting}\n{script}"))
        .exits(1)
        .says("::error file=manifests/20_proxy.yaml,line=");
    assert!(operator.0.read("summary.md").starts_with("### ❌"));
}

#[test]
fn the_hook_stops_a_commit() {
    let operator = operator_with_faults();
    let entry = local(&block("repo: local")["repos"][0]["hooks"][0]["entry"]);
    operator.write(".git/hooks/pre-commit", format!("#!/bin/sh\n{entry}\n"));
    operator.shell("chmod +x .git/hooks/pre-commit; git add -A");
    operator
        .try_shell("git commit -m Change")
        .exits(1)
        .says("implicit-capability");
    operator
        .shell("git rm -qf manifests/20_proxy.yaml manifests/30_seed.yaml; git commit -m Change");
}
