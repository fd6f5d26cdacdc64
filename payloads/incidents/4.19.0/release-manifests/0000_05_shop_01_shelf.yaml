apiVersion: example.openshift.io/v1
kind: Shelf
metadata:
  name: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
spec:
  height: tall
