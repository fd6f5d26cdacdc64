# Command: cvosim diff old new
# File: new/0000_50_shop_10_role.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: till
# File: new/0000_50_shop_20_operator.yaml
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: shop
status:
  versions:
  - {name: operator, version: 0.0.1-snapshot}
  relatedObjects:
  - {group: "", resource: namespaces, name: shop}
  - {group: rbac.authorization.k8s.io, resource: clusterroles, name: till}
