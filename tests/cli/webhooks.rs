use crate::support::{Sandbox, files_in, manifest, project, rows};
use insta::assert_snapshot;

#[test]
fn a_conversion_webhook_alone_loops_on_4_6_0() {
    let sandbox = Sandbox::new();
    assert_snapshot!(sandbox.run("webhooks payloads/bundles/conversion --release 4.6.0"));
    let phase = |arguments| {
        sandbox.json(&format!("webhooks payloads/bundles/{arguments}"))["phase"].clone()
    };
    assert_eq!(
        [
            "conversion --release 4.6.6",
            "conversion",
            "both --release 4.6.0"
        ]
        .map(phase),
        ["Succeeded"; 3]
    );
}

#[test]
fn a_kubebuilder_server_finds_no_certificate_on_4_6() {
    let line = "webhooks payloads/bundles/admission --cert-dir /tmp/k8s-webhook-server/serving-certs --release";
    assert_snapshot!(Sandbox::new().run(&format!("{line} 4.6.30")).exits(1));
    Sandbox::new()
        .run(&format!("{line} 4.7"))
        .exits(0)
        .says("1 reachable");
}

#[test]
fn the_first_broken_link_of_a_payloads_webhook_is_named() {
    let sandbox = Sandbox::new();
    let parts = [
        manifest(
            "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration a",
            &["service.beta.openshift.io/inject-cabundle=true"],
            "webhooks: [{name: check.example, clientConfig: {service: {namespace: default, name: a, port: 443}}}]",
        ),
        manifest(
            "v1 Service default/a",
            &["service.beta.openshift.io/serving-cert-secret-name=serving"],
            "spec: {selector: {app: a}, ports: [{port: 443, targetPort: https}]}",
        ),
        manifest(
            "apps/v1 Deployment default/a",
            &[],
            "spec:\n  template:\n    metadata: {labels: {app: a}}\n    spec:\n      volumes: [{name: tls, secret: {secretName: serving}}]\n      \
            containers: [{name: a, ports: [{name: https, containerPort: 9443}], volumeMounts: [{name: tls, mountPath: /tls}]}]",
        ),
    ];
    let broken = |old: &str, new: &str| {
        sandbox.payload(
            "p",
            "4.18.0",
            &[("50_a_00", parts.concat().replacen(old, new, 1))],
        );
        let report = sandbox.json("webhooks p");
        let links = rows(&report["webhooks"][0]["links"], &["state", "part"]);
        let by_lint =
            rows(&sandbox.json("lint p")["findings"], &["rule"]).contains(&"webhook-wiring".into());
        let first = links
            .iter()
            .find_map(|link| link.strip_prefix("broken "))
            .map(String::from);
        assert_eq!(by_lint, first.is_some());
        first.unwrap_or_default()
    };
    assert_eq!(broken("port: 443", "port: 444"), "port");
    assert_eq!(broken("app: a", "app: b"), "pods");
    assert_eq!(
        broken("targetPort: https", "targetPort: other"),
        "target port"
    );
    assert_eq!(
        broken("secretName: serving", "secretName: other"),
        "certificate"
    );
    assert_eq!(broken("", ""), "");
    assert_snapshot!(sandbox.run("webhooks p"));
}

/// Returns the sample CSV that has one admission webhook.
fn sample_csv() -> String {
    let files = files_in(&project().join("payloads/bundles/admission"));
    String::from_utf8(files.into_values().next().unwrap()).unwrap()
}

const CSV: &str = "bundle/manifests/till.clusterserviceversion.yaml";

#[test]
fn what_the_api_server_refuses_does_not_install() {
    let (sandbox, csv) = (Sandbox::empty(), sample_csv());
    let mut causes = String::new();
    for (old, new) in [
        ("sideEffects: None", "sideEffects: Some".to_owned()),
        ("sideEffects: None", "sideEffects: None\n    timeoutSeconds: 31".into()),
        ("admissionReviewVersions: [v1]", "admissionReviewVersions: [v2]".into()),
        ("generateName: ", format!("generateName: {}", "v".repeat(60))),
        ("containerPort", "webhookPath: check\n    containerPort".into()),
        ("containerPort", "rules: [{operations: [create], apiGroups: [a], apiVersions: [v1], resources: [b]}]\n    containerPort".into()),
        ("till-operator", "t".repeat(56)),
        ("image: ", "imagePullPolicy: Sometimes, image: ".into()),
    ] {
        assert!(csv.contains(old), "{old}");
        sandbox.write(CSV, csv.replace(old, &new));
        let report = sandbox.json("webhooks bundle");
        assert_eq!(report["phase"], "Failed", "{new}");
        causes += &format!("{}\n", report["findings"][0]["message"].as_str().unwrap());
    }
    assert_snapshot!(causes);
}

#[test]
fn older_releases_discard_the_refusal_of_a_webhook_and_loop() {
    let (sandbox, csv) = (Sandbox::empty(), sample_csv());
    sandbox.write(CSV, csv.replace("sideEffects: None", "sideEffects: Some"));
    assert_eq!(
        sandbox.json("webhooks bundle --release 4.14")["phase"],
        "Looping"
    );
    assert_eq!(
        sandbox.json("webhooks bundle --release 4.15")["phase"],
        "Failed"
    );
}

#[test]
fn a_bundle_is_read_as_olm_reads_it() {
    let (sandbox, csv) = (Sandbox::empty(), sample_csv());
    let repeated = "sideEffects: Some\n    sideEffects: None";
    sandbox.write(
        CSV,
        format!("\u{feff}{}", csv.replace("sideEffects: None", repeated)).replace('\n', "\r\n"),
    );
    sandbox.write("bundle/metadata/dependencies.yaml", "a: [");
    sandbox.run("webhooks bundle").exits(0).says("Succeeded");
    sandbox.write("bundle/manifests/role.yaml", "a: [");
    sandbox.run("webhooks bundle").refuses("role.yaml:");
}

#[test]
fn a_target_port_of_zero_is_the_services_port_and_is_said_to_be_unchecked() {
    let (sandbox, csv) = (Sandbox::empty(), sample_csv());
    sandbox.write(
        CSV,
        csv.replace("sideEffects: None", "targetPort: 0\n    sideEffects: None"),
    );
    let wiring = &sandbox.json("webhooks bundle")["webhooks"];
    assert_eq!(
        rows(wiring, &["port", "targetPort", "reachable"]),
        ["5555 5555 true"]
    );
    sandbox
        .run("webhooks bundle")
        .exits(0)
        .says("not checked: no container declares port 5555");
}
