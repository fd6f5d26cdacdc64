//! The formats that other programs read.

use crate::pull_requests::findings::operator_with_faults;
use crate::support::{
    BUG, CARVE_OUT, CLEAN, INCIDENTS, Sandbox, files_in, items, manifest, project, tools,
};
use insta::assert_snapshot;
use serde_json::Value;

fn violations(schema: Value, document: &Value) -> Option<String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:schema", schema).unwrap();
    let schema = compiler.compile("urn:schema", &mut schemas).unwrap();
    schemas
        .validate(document, schema)
        .err()
        .map(|error| format!("{error:#}"))
}

#[test]
fn each_report_fits_its_schema() {
    let sandbox = Sandbox::new();
    sandbox.copy("scenarios", "scenarios");
    sandbox.write("fleet/a.yaml", crate::clusters::CLUSTER_VERSION);
    for line in [
        format!("diff {INCIDENTS}"),
        format!("diff {CARVE_OUT} payloads/always-enabled/4.15.0 --cluster fleet/a.yaml"),
        format!("explain baremetal {BUG}"),
        format!("explain cm/settings {CLEAN}"),
        "explain rules".into(),
        "plan payloads/clean/4.18.1 --fail co/dns --baseline None".into(),
        format!("exposure {CARVE_OUT} --fleet fleet"),
        "lint payloads/incidents/4.19.0".into(),
        "test".into(),
        "drift payloads/machine-api/4.7.11 payloads/machine-api/edited-webhooks.yaml".into(),
        "webhooks payloads/bundles/conversion --release 4.6.0".into(),
        "extract payloads/clean/4.18.1 --to out".into(),
    ] {
        let schema = sandbox
            .run(&format!("schema {}", line.split(' ').next().unwrap()))
            .json();
        let mut report = sandbox.json(&line);
        assert_eq!(report["schemaVersion"], 1);
        assert_eq!(violations(schema.clone(), &report), None, "{line}");
        report["verdict"] = 7.into();
        assert!(violations(schema, &report).is_some(), "{line}");
    }
}

#[test]
fn a_pull_requests_report_fits_its_schema() {
    let operator = operator_with_faults();
    let schema = operator.0.run("schema pr").json();
    for flags in ["-o json", "-o json --fix"] {
        assert_eq!(violations(schema.clone(), &operator.pr(flags).json()), None);
    }
}

#[test]
fn the_tools_own_files_fit_their_schemas() {
    let sandbox = Sandbox::new();
    let check = |name: &str, text: &[u8]| {
        violations(
            sandbox.run(&format!("schema {name}")).json(),
            &serde_yaml::from_slice(text).unwrap(),
        )
    };
    for (path, text) in files_in(&project().join("scenarios"))
        .iter()
        .filter(|(path, _)| path.ends_with(".yaml"))
    {
        assert_eq!(check("scenario", text), None, "{path}");
    }
    assert!(check("scenario", b"{version: 1, payload: [a]}").is_some());
    assert_eq!(
        check(
            "owners",
            &std::fs::read(project().join("src/analysis/drift/owners.yaml")).unwrap()
        ),
        None
    );
    sandbox.run("suppress payloads/incidents/4.19.0").exits(0);
    assert_eq!(
        check("config", sandbox.read(".cvosim.yaml").as_bytes()),
        None
    );
}

#[test]
fn sarif_fits_the_published_schema() {
    let Some(schema) = tools::named_by("CVOSIM_TEST_SARIF_SCHEMA") else {
        return;
    };
    let schema: Value = serde_json::from_slice(&std::fs::read(schema).unwrap()).unwrap();
    let sandbox = crate::untrusted_text::sandbox_with_markup();
    let with_fixes = operator_with_faults().pr("-o sarif").says("\"fixes\"");
    assert_eq!(violations(schema.clone(), &with_fixes.json()), None);
    let bundle = "webhooks payloads/bundles/conversion --release 4.6.0";
    for line in [
        &format!("diff {INCIDENTS}"),
        "diff old new",
        &format!("exposure {BUG}"),
        bundle,
    ] {
        let mut log = sandbox.run(&format!("{line} -o sarif")).exits(1).json();
        assert_eq!(violations(schema.clone(), &log), None, "{line}");
        log["runs"][0]["results"][0]["level"] = "fatal".into();
        assert!(violations(schema.clone(), &log).is_some());
    }
}

#[test]
fn a_sarif_result_keeps_its_fingerprint_when_its_line_and_file_move() {
    let sandbox = Sandbox::new();
    let result = |file, before: &str| {
        let faulty = manifest("v1 ConfigMap default/a", &["capability=Consol"], "");
        sandbox.payload("p", "4.18.0", &[(file, format!("{before}{faulty}"))]);
        let log = sandbox.run("lint p -o sarif").json();
        let [result] = items(&log["runs"][0]["results"]) else {
            panic!("{log}")
        };
        result.clone()
    };
    let (first, moved) = (result("50_a_00", ""), result("60_b_00 x", "# a\n# b\n"));
    assert_snapshot!(serde_json::to_string_pretty(&first).unwrap());
    assert_eq!(first["partialFingerprints"], moved["partialFingerprints"]);
    let place = &moved["locations"][0]["physicalLocation"];
    assert_eq!(place["region"]["startLine"], 10);
    assert_eq!(
        place["artifactLocation"]["uri"],
        "p/release-manifests/0000_60_b_00%20x.yaml"
    );
}

#[test]
fn a_sarif_message_links_to_the_other_file() {
    let run = Sandbox::new().run(&format!("diff {BUG} -o sarif"));
    run.says("See [0000_30_machine-api-operator_10_kube-rbac-proxy-config.yaml:4](1).");
}

#[test]
fn markdown_junit_and_graphs() {
    let sandbox = Sandbox::new();
    assert_snapshot!(
        "markdown_bug",
        sandbox.run(&format!("diff {BUG} -o markdown"))
    );
    assert_snapshot!(
        "markdown_clean",
        sandbox.run(&format!("diff {CLEAN} -o markdown"))
    );
    assert_snapshot!("junit", sandbox.run(&format!("diff {BUG} -o junit")));
    assert_snapshot!(
        "dot",
        sandbox.run("plan payloads/clean/4.18.1 --fail co/dns -o dot")
    );
    assert_snapshot!(
        "mermaid",
        sandbox.run("plan payloads/clean/4.18.1 --fail co/dns -o mermaid")
    );
}

#[test]
fn a_url_from_a_manifest_is_no_link_in_markdown() {
    let sandbox = Sandbox::empty();
    let links = ["capability=http://one.example/a+WWW.two.example"];
    let linking = manifest("v1 ConfigMap default/a", &links, "");
    sandbox.update(&[], &[("50_a_00", linking)]);
    sandbox
        .run("diff old new -o markdown")
        .says("one.example/a")
        .never_says("http://")
        .never_says("WWW.");
}

#[test]
fn text_from_a_manifest_starts_no_workflow_command() {
    let sandbox = Sandbox::empty();
    let faulty = manifest(
        "v1 ConfigMap default/a",
        &["capability=1%0A\n::stop-commands::x"],
        "",
    );
    sandbox.payload("p", "4.18.0", &[("50_a_b,c:d", faulty)]);
    let run = sandbox.run("lint p -o github").exits(1).says("1%250A");
    let lines: Vec<&str> = run.out.lines().collect();
    assert_eq!(lines.len(), 2, "{run}");
    assert!(
        lines[1].starts_with("::error file=p/release-manifests/0000_50_a_b%2Cc%3Ad.yaml,line=8,")
    );
}

#[test]
fn markdown_fits_a_comment_and_says_what_it_left_out() {
    let sandbox = Sandbox::new();
    let many = |annotations: &[&str], value: &str| {
        let one = |number| {
            manifest(
                &format!("v1 ConfigMap default/n{number}"),
                annotations,
                &format!("data: {{a: {value}}}"),
            )
        };
        [("50_a_00", (0..1500).map(one).collect::<String>())]
    };
    sandbox.update(
        &many(&[], "x"),
        &many(&["capability=Console"], &"<".repeat(80)),
    );
    for line in ["diff old new", "lint new --from old", "exposure old new"] {
        let comment = sandbox
            .run(&format!("{line} -o markdown"))
            .exits(1)
            .says("Left out to fit a comment")
            .out;
        assert!(
            comment.starts_with("### ❌") && comment.len() < 65_536,
            "{}",
            comment.len()
        );
        assert_eq!(
            comment.matches("<details>").count(),
            comment.matches("</details>").count()
        );
    }
}
