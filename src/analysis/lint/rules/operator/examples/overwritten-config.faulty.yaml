# File: new/0000_50_shop_10_cluster.yaml
apiVersion: operator.openshift.io/v1
kind: Console
metadata:
  name: cluster
spec: {}
