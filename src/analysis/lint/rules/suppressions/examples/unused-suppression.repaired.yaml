# Command: cvosim lint new --config known.yaml
# File: new/0000_50_shop_10_settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
# File: known.yaml
version: 1
suppressions: []
