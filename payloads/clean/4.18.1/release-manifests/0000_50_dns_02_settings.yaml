apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: openshift-dns
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
data:
  Corefile: |
    . {
        errors
        cache 900
        reload
    }
