apiVersion: v1
kind: Namespace
metadata:
  name: openshift-builds
  annotations:
    capability.openshift.io/name: Build
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
