apiVersion: v1
kind: Namespace
metadata:
  name: openshift-ingress
  annotations:
    capability.openshift.io/name: Ingress
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
