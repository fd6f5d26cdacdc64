apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-4-18-1
  namespace: openshift-dns
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
spec:
  template:
    metadata:
      annotations:
        openshift.io/required-scc: restricted-v2
        target.workload.openshift.io/management: '{"effect": "PreferredDuringScheduling"}'
    spec:
      priorityClassName: system-cluster-critical
      restartPolicy: Never
      serviceAccountName: dns-operator
      containers:
      - name: migrate
        image: registry.example/ocp/release@sha256:f984ee1bacb8df09db79b232e738119a5830dfd915ddfb549a8c04b61a1e1797
        terminationMessagePolicy: FallbackToLogsOnError
        resources:
          requests: {cpu: 10m, memory: 50Mi}
