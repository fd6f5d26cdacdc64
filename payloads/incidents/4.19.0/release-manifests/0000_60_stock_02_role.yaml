apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stock-reader
  namespace: openshift-shop
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
rules:
- apiGroups: [""]
  resources: [services]
  verbs: [get]
