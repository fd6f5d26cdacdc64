apiVersion: example.openshift.io/v1
kind: Resolver
metadata:
  name: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
spec:
  policy: Sequential
