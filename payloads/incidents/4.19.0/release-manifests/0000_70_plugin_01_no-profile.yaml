apiVersion: v1
kind: ConfigMap
metadata:
  name: forgotten
  namespace: openshift-shop
