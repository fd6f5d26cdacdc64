apiVersion: v1
kind: ConfigMap
metadata:
  name: defaults
  namespace: openshift-shop
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
    release.openshift.io/create-only: "true"
data:
  retries: "5"
