use crate::support::{Sandbox, manifest, rows};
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
