# File: both/0000_50_shop_10_binding.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: till
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: till}
subjects:
- {kind: ServiceAccount, namespace: shop, name: till}
# File: old/0000_50_shop_05_role.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: till
rules: []
# File: new/0000_50_shop_05_role.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: till
rules:
- apiGroups: [rbac.authorization.k8s.io]
  resources: [clusterroles]
  verbs: [bind]
  resourceNames: [view]
