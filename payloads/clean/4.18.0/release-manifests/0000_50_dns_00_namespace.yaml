apiVersion: v1
kind: Namespace
metadata:
  name: openshift-dns
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
    workload.openshift.io/allowed: management
