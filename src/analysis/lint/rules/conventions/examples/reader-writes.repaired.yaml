# File: new/0000_50_shop_10_role.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: till-reader
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- apiGroups: [shop.example]
  resources: [tills]
  verbs: [get, list]
