apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: dns
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
spec: {}
status:
  versions:
  - name: operator
    version: 4.18.0
