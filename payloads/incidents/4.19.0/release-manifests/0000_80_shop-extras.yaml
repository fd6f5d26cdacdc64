apiVersion: v1
kind: ConfigMap
metadata:
  name: extras
  namespace: openshift-shop
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
