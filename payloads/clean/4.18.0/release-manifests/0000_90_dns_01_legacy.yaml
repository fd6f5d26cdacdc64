apiVersion: v1
kind: ConfigMap
metadata:
  name: legacy-settings
  namespace: openshift-dns
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
