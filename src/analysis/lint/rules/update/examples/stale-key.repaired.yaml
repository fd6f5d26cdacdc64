# File: old/0000_50_shop_10_namespace.yaml
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    openshift.io/run-level: "1"
# File: new/0000_50_shop_10_namespace.yaml
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    openshift.io/run-level: ""
