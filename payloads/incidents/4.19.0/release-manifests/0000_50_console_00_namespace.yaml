apiVersion: v1
kind: Namespace
metadata:
  name: openshift-console
  annotations:
    capability.openshift.io/name: Console
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
