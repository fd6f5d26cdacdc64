# Releases: 4.12.0 to 4.13.0
# File: old/0000_50_shop_10_namespace.yaml
apiVersion: v1
kind: Namespace
metadata:
  name: shop
# File: new/0000_50_shop_10_namespace.yaml
apiVersion: v1
kind: Namespace
metadata:
  name: shop
