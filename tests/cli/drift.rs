use crate::support::{Sandbox, items, manifest, rows};
use insta::assert_snapshot;

const DEPLOYMENT: &str = "\
spec:
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}}
    spec:
      serviceAccountName: a
      containers:
      - name: a
        image: registry.example/a:1
        ports: [{name: https, containerPort: 8443}]
        resources: {requests: {cpu: 1000m, memory: 1024Mi}}
        readinessProbe: {httpGet: {port: https}}
        env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
      volumes: [{name: config, configMap: {name: a}}]";

/// What an API server makes of it.
const STORED_DEPLOYMENT: &str = "\
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: a}}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
  template:
    metadata: {creationTimestamp: null, labels: {app: a}}
    spec:
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: a
      serviceAccountName: a
      terminationGracePeriodSeconds: 30
      containers:
      - name: a
        image: registry.example/a:1
        imagePullPolicy: IfNotPresent
        ports: [{name: https, containerPort: 8443, protocol: TCP}]
        resources: {requests: {cpu: '1', memory: 1Gi}}
        readinessProbe: {httpGet: {path: /, port: https, scheme: HTTP}, failureThreshold: 3, periodSeconds: 10, successThreshold: 1, timeoutSeconds: 1}
        env: [{name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}]
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      volumes: [{name: config, configMap: {name: a, defaultMode: 420}}]
status: {replicas: 1}";

fn sandbox(version: &str, head: &str, wanted: &str, live: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.payload("p", version, &[("50_a_00", manifest(head, &[], wanted))]);
    sandbox.write(
        "live.yaml",
        manifest(
            head,
            &[],
            &format!("  uid: one\n  resourceVersion: '7'\n{live}"),
        ),
    );
    sandbox
}

fn drifts(version: &str, head: &str, wanted: &str, live: &str) -> Vec<String> {
    let report = sandbox(version, head, wanted, live).json("drift p live.yaml");
    assert_eq!(report["compared"], 1);
    rows(&report["drifts"], &["outcome", "path", "expected"])
}

#[test]
fn server_defaults_and_pruned_fields_are_no_edits() {
    let schema = |more| {
        format!(
            "spec: {{versions: [{{name: v1, schema: {{openAPIV3Schema: {{type: object{more}}}}}}}]}}"
        )
    };
    let stored_service = "spec: {type: ClusterIP, clusterIP: 192.0.2.1, clusterIPs: [192.0.2.1], sessionAffinity: None, \
        ipFamilies: [IPv4], ipFamilyPolicy: SingleStack, internalTrafficPolicy: Cluster, ports: [{port: 1, targetPort: 1, protocol: TCP}]}";
    let cases = [
        (
            "apps/v1 Deployment default/a",
            DEPLOYMENT,
            STORED_DEPLOYMENT,
        ),
        (
            "v1 Service default/a",
            "spec: {ports: [{port: 1}]}",
            stored_service,
        ),
        (
            "v1 Namespace a",
            "",
            "  labels: {kubernetes.io/metadata.name: a}\nspec: {finalizers: [kubernetes]}",
        ),
        (
            "v1 Secret default/a",
            "stringData: {a: b}",
            "data: {a: Yg==}\ntype: Opaque",
        ),
        (
            "rbac.authorization.k8s.io/v1 ClusterRoleBinding a",
            "userNames: [a]\nroleRef: {name: a}",
            "roleRef: {name: a, apiGroup: rbac.authorization.k8s.io}",
        ),
        (
            "batch/v1 Job default/a",
            "spec: {backOffLimit: 1}",
            "spec: {backoffLimit: 6}",
        ),
        (
            "apiextensions.k8s.io/v1 CustomResourceDefinition a",
            &schema(", optional: true, format: ''"),
            &schema(""),
        ),
    ];
    for (head, wanted, live) in cases {
        assert_eq!(drifts("4.18.0", head, wanted, live), [""; 0], "{head}");
    }
}

#[test]
fn each_edit_has_its_fate() {
    let edited = STORED_DEPLOYMENT
        .replace("replicas: 1\n", "replicas: 0\n")
        .replace("IfNotPresent", "Always");
    assert_snapshot!(
        sandbox(
            "4.18.0",
            "apps/v1 Deployment default/a",
            DEPLOYMENT,
            &edited
        )
        .run("drift p live.yaml")
    );
}

#[test]
fn the_fate_goes_by_release() {
    let paused = |version| {
        drifts(
            version,
            "apps/v1 Deployment default/a",
            "spec: {}",
            "spec: {paused: true}",
        )
    };
    assert_eq!(
        [paused("4.14.0"), paused("4.15.0")],
        [["kept spec.paused false"], ["reverted spec.paused false"]]
    );
}

#[test]
fn what_a_controller_fills_in_is_expected_and_folded() {
    let (head, live) = (
        "v1 ServiceAccount default/a",
        "secrets: [{name: a-dockercfg-1}]",
    );
    assert_eq!(drifts("4.18.0", head, "", live), ["kept secrets true"]);
    let run = sandbox("4.18.0", head, "", live).run("drift p live.yaml --fail-on note");
    run.exits(0)
        .says("no edits")
        .says("Folded: 1 field")
        .never_says("dockercfg");
}

#[test]
fn only_a_complete_list_shows_a_deletion() {
    let sandbox = sandbox("4.18.0", "v1 ConfigMap default/a", "", "");
    let list = "apiVersion: v1\nkind: ConfigMapList\nitems: [{metadata: {name: other, namespace: default}}]";
    sandbox.write("loose.yaml", list);
    assert!(items(&sandbox.json("drift p loose.yaml")["drifts"]).is_empty());
    sandbox.write("gathered/namespaces/default/core/configmaps.yaml", list);
    assert_eq!(
        rows(&sandbox.json("drift p gathered")["drifts"], &["id", "why"]),
        ["/ConfigMap/default/a it was deleted, and is created again"]
    );
}

#[test]
fn an_unwatched_webhook_edit_lasts() {
    assert_snapshot!(
        Sandbox::new()
            .run("drift payloads/machine-api/4.7.11 payloads/machine-api/edited-webhooks.yaml")
    );
}

#[test]
fn a_cluster_operator_that_its_component_made_is_no_edit() {
    let sandbox = sandbox("4.18.0", "config.openshift.io/v1 ClusterOperator a", "", "");
    sandbox.write(
        "live.yaml",
        "{apiVersion: config.openshift.io/v1, kind: ClusterOperator, metadata: {name: a}}",
    );
    sandbox
        .run("drift p live.yaml")
        .says("no edits in 1 managed object");
}
