# Releases: 4.15.0 to 4.16.0
# File: new/0000_50_shop_10_flow-schema.yaml
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: till}
spec:
  priorityLevelConfiguration: {name: workload-high}
