apiVersion: v1
kind: ConfigMap
metadata:
  name: dashboard
  namespace: openshift-dns
  annotations:
    capability.openshift.io/name: Console
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
data:
  panels: "2"
