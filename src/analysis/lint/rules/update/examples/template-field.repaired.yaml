# Releases: 4.22.0 to 5.0.0
# Command: cvosim diff old new
# File: new/manifests/0000_00_cluster-version-operator_10_settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
data:
  image: '{{ .ReleaseImage }}'
