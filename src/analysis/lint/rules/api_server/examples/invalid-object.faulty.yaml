# File: new/0000_50_shop_10_config.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: till, namespace: default}
data:
  workers: 4
