# Command: cvosim diff old new
# File: new/0000_50_shop_10_settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
# File: new/0000_50_shop_20_namespace.yaml
apiVersion: v1
kind: Namespace
metadata:
  name: shop
