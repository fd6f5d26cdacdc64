apiVersion: v1
kind: ConfigMap
metadata:
  name: comma
  namespace: openshift-shop
  annotations:
    capability.openshift.io/name: Console,Insights
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
