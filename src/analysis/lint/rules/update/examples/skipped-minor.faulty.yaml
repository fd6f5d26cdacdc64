# Releases: 4.16.0 to 4.18.0
# File: both/0000_50_shop_10_namespace.yaml
apiVersion: v1
kind: Namespace
metadata:
  name: shop
