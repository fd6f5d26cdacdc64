//! The model's laws, on random payloads and clusters.

use crate::support::{Sandbox, items, manifest, rows};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use std::collections::BTreeSet;

const CAPABILITIES: [&str; 3] = ["baremetal", "Console", "Storage"];
const PROFILES: [&str; 2] = ["self-managed-high-availability", "ibm-cloud-managed"];
const FEATURE_SETS: [&str; 2] = ["Default", "TechPreviewNoUpgrade"];

/// Few names, so that manifests collide.
fn any_file() -> impl Strategy<Value = (String, String)> {
    let names = select(&["10_a_", "10_b_", "50_a_", "50_b_", "50_c_", "no-run-level"][..]);
    let heads = select(
        &[
            "v1 ConfigMap default/a",
            "v1 ConfigMap default/b",
            "v1 Secret default/a",
            "batch/v1 Job default/a",
        ][..],
    );
    let needs = subsequence([&CAPABILITIES[..], &["Build", "Ingress"]].concat(), 0..=2);
    let others = [
        "delete=true",
        "include=ibm-cloud-managed",
        "feature-set=Default",
        "feature-set=TechPreviewNoUpgrade",
        "feature-gate=-Gate",
    ];
    (
        names,
        heads,
        needs,
        subsequence(others.to_vec(), 0..=1),
        0..2,
    )
        .prop_map(|(name, head, needs, others, size)| {
            let needs = format!("capability={}", needs.join("+"));
            (
                name.to_owned(),
                manifest(
                    head,
                    &[&others[..], &[&needs]].concat(),
                    &format!("data: {{size: '{size}'}}"),
                ),
            )
        })
}

#[derive(Clone, Debug)]
struct Case {
    versions: [&'static str; 2],
    payloads: [Vec<(String, String)>; 2],
    enabled: Vec<&'static str>,
    profile: &'static str,
    feature_set: &'static str,
}

fn any_case() -> impl Strategy<Value = Case> {
    let versions = [
        ["4.13.0", "4.14.0"],
        ["4.15.0", "4.16.0"],
        ["4.18.0", "4.18.1"],
        ["4.21.0", "4.22.0"],
        ["4.22.0", "5.0.0"],
    ];
    let payloads = proptest::array::uniform2(proptest::collection::vec(any_file(), 1..9));
    let cluster = (
        subsequence(CAPABILITIES.to_vec(), 0..=2),
        select(&PROFILES[..]),
        select(&FEATURE_SETS[..]),
    );
    (select(versions.to_vec()), payloads, cluster).prop_map(
        |(versions, payloads, (enabled, profile, feature_set))| Case {
            versions,
            payloads,
            enabled,
            profile,
            feature_set,
        },
    )
}

impl Case {
    /// With the payloads at `old` and `new`.
    fn sandbox(&self) -> Sandbox {
        let sandbox = Sandbox::empty();
        for ((folder, version), files) in ["old", "new"]
            .into_iter()
            .zip(self.versions)
            .zip(&self.payloads)
        {
            sandbox.payload(folder, version, &[]);
            for (number, (name, text)) in files.iter().enumerate() {
                sandbox.write(
                    &format!("{folder}/release-manifests/0000_{name}{number}.yaml"),
                    text,
                );
            }
        }
        sandbox
    }

    fn on_cluster(&self, line: &str) -> String {
        let Self {
            enabled,
            profile,
            feature_set,
            ..
        } = self;
        format!(
            "{line} --baseline None --enable={} --profile {profile} --feature-set {feature_set}",
            enabled.join(",")
        )
    }
}

fn names(list: &Value) -> BTreeSet<&str> {
    items(list)
        .iter()
        .map(|name| name.as_str().unwrap())
        .collect()
}

fn enabled(report: &Value) -> [BTreeSet<&str>; 2] {
    ["before", "after"].map(|side| names(&report["capabilities"][side]["enabled"]))
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(2_084_215), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_capability_is_ever_lost(case in any_case()) {
        let report = case.sandbox().json(&case.on_cluster("diff old new old"));
        for hop in items(&report["hops"]) {
            let [before, after] = enabled(hop);
            prop_assert!(before.is_subset(&after) && case.enabled.iter().all(|name| after.contains(name)));
        }
    }

    #[test]
    fn a_payload_against_itself_changes_nothing_unless_a_capability_is_gained(case in any_case()) {
        let sandbox = case.sandbox();
        sandbox.write_all("copy", &crate::support::files_in(&sandbox.path("new")));
        let report = sandbox.json(&case.on_cluster("diff new copy"));
        let [before, after] = enabled(&report);
        prop_assert!(before != after || items(&report["resources"]).is_empty());
    }

    #[test]
    fn every_task_is_in_exactly_one_chain(case in any_case(), mode in select(&["update", "install", "reconcile"][..])) {
        let sandbox = case.sandbox();
        let plan = sandbox.json(&case.on_cluster(&format!("plan new --mode {mode}")));
        let chains = items(&plan["stages"]).iter().flat_map(|stage| items(&stage["chains"]));
        let numbers: Vec<_> = chains.flat_map(|chain| rows(&chain["tasks"], &["index"])).collect();
        let is_dropped = |text: &str| {
            !text.contains(case.profile) || (text.contains("feature-set") && !text.contains(case.feature_set))
        };
        let tasks = 1 + case.payloads[1].iter().filter(|(_, text)| !is_dropped(text)).count();
        prop_assert_eq!(numbers, (1..=tasks).map(|number| number.to_string()).collect::<Vec<_>>());
    }

    #[test]
    fn output_is_the_same_on_every_run(case in any_case(), format in select(&["text", "json", "html", "sarif"][..])) {
        let (sandbox, line) = (case.sandbox(), format!("diff old new -v -o {format}"));
        prop_assert_eq!(sandbox.run(&line), sandbox.run(&line));
    }

    #[test]
    fn exposure_and_diff_agree(case in any_case()) {
        let sandbox = case.sandbox();
        let (exposure, diff) = (sandbox.json("exposure old new"), sandbox.json(&case.on_cluster("diff old new")));
        let [before, after] = enabled(&diff);
        let holds = |exposure: &&Value| {
            names(&exposure["requires"]).is_subset(&before)
                && names(&exposure["profiles"]).contains(case.profile)
                && names(&exposure["featureSets"]).contains(case.feature_set)
        };
        let exposed = items(&exposure["exposures"]).iter().filter(holds).map(|one| one["capability"].as_str().unwrap());
        prop_assert_eq!(&exposed.collect::<BTreeSet<_>>() - &before, &after - &before);
    }
}
