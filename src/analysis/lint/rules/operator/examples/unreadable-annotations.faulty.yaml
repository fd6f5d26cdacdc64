# File: new/0000_50_shop_10_settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
  annotations:
    include.release.openshift.io/self-managed-high-availability: true
