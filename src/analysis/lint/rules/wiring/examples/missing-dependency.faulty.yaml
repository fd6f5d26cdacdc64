# File: new/0000_50_shop_00_namespace.yaml
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  annotations:
    capability.openshift.io/name: Console
# File: new/0000_50_shop_10_settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
