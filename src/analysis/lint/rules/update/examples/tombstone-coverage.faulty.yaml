# File: old/0000_50_shop_10_settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
# File: new/0000_50_shop_10_settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
  annotations:
    release.openshift.io/delete: "true"
    release.openshift.io/feature-set: Default
