apiVersion: apps/v1
kind: Deployment
metadata:
  name: dns-operator
  namespace: openshift-dns
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
spec:
  selector:
    matchLabels:
      app: dns-operator
  template:
    metadata:
      labels:
        app: dns-operator
      annotations:
        openshift.io/required-scc: restricted-v2
        target.workload.openshift.io/management: '{"effect": "PreferredDuringScheduling"}'
    spec:
      priorityClassName: system-cluster-critical
      serviceAccountName: dns-operator
      containers:
      - name: operator
        image: registry.example/ocp/release@sha256:f984ee1bacb8df09db79b232e738119a5830dfd915ddfb549a8c04b61a1e1797
        terminationMessagePolicy: FallbackToLogsOnError
        resources:
          requests: {cpu: 10m, memory: 50Mi}
        args:
        - --v=2
        - --leader-elect
        env:
        - name: RELEASE_VERSION
          value: 4.18.1
        volumeMounts:
        - name: config
          mountPath: /etc/config
      volumes:
      - name: config
        configMap:
          name: settings
