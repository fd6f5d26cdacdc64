# Command: cvosim webhooks bundle
# File: bundle/till.clusterserviceversion.yaml
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: till.v1.0.0
spec:
  installModes:
  - {type: AllNamespaces, supported: true}
  install: {strategy: deployment}
