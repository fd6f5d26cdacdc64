//! Feature gates that an update turns on or off.

use crate::support::{Sandbox, manifest};
use insta::assert_snapshot;
use serde_json::json;

fn gate_listing(enabled: &[&str], disabled: &[&str]) -> String {
    let named = |names: &[&str]| Vec::from_iter(names.iter().map(|name| json!({ "name": name })));
    let lists = json!([{ "version": "", "enabled": named(enabled), "disabled": named(disabled) }]);
    let only_for_config = "include.release.openshift.io/self-managed-high-availability: 'false'";
    format!(
        "apiVersion: config.openshift.io/v1\nkind: FeatureGate\nmetadata:\n  name: cluster\n  annotations:\n    \
         {only_for_config}\nstatus:\n  featureGates: {lists}\n"
    )
}

#[test]
fn gates_are_listed_with_the_resources_that_they_bring_and_drop() {
    let sandbox = Sandbox::empty();
    let gated = manifest(
        "v1 ConfigMap default/modern",
        &["feature-gate=Promoted"],
        "",
    ) + &manifest(
        "v1 ConfigMap default/legacy",
        &["feature-gate=-Promoted"],
        "",
    );
    let old = gate_listing(
        &["Steady", "Withdrawn", "Permanent"],
        &["Promoted", "Abandoned"],
    );
    let new = gate_listing(&["Steady", "Promoted"], &["Withdrawn", "Waiting"]);
    sandbox.payload(
        "old",
        "4.22.0",
        &[("50_a_00", old), ("50_a_01", gated.clone())],
    );
    sandbox.payload("new", "4.22.1", &[("50_a_00", new), ("50_a_01", gated)]);
    let line =
        "diff old new --profile self-managed-high-availability --feature-set Default --show gates";
    assert_snapshot!(sandbox.run(line));
}
