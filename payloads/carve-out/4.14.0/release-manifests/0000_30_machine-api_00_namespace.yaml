apiVersion: v1
kind: Namespace
metadata:
  name: openshift-machine-api
  annotations:
    capability.openshift.io/name: MachineAPI
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
