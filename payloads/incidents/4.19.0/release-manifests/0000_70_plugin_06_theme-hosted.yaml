apiVersion: v1
kind: ConfigMap
metadata:
  name: theme
  namespace: openshift-shop
  annotations:
    include.release.openshift.io/ibm-cloud-managed: "true"
data:
  colour: blue
