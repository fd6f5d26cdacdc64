apiVersion: v1
kind: Namespace
metadata:
  name: openshift-image-registry
  annotations:
    capability.openshift.io/name: ImageRegistry
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
