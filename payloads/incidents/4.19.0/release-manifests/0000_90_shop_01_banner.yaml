apiVersion: v1
kind: ConfigMap
metadata:
  name: banner
  namespace: openshift-shop
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    release.openshift.io/delete: "true"
