# File: new/0000_50_shop_10_operator.yaml
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: shop
