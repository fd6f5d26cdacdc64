apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: stock
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
spec: {}
