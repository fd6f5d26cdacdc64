apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-link
  namespace: openshift-console
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
