apiVersion: v1
kind: ServiceAccount
metadata:
  name: cluster-baremetal-operator
  namespace: openshift-machine-api
  annotations:
    capability.openshift.io/name: baremetal
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cluster-baremetal-operator
  namespace: openshift-machine-api
  annotations:
    capability.openshift.io/name: baremetal
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
spec:
  selector:
    matchLabels:
      app: cluster-baremetal-operator
  template:
    metadata:
      labels:
        app: cluster-baremetal-operator
    spec:
      serviceAccountName: cluster-baremetal-operator
      containers:
      - name: operator
        image: registry.example/ocp/release@sha256:2b3cfab6e6d3cda0b5136709d28cdda58ca55b3d0d1042f5e187bea8a9dd9b90
        env:
        - name: RELEASE_VERSION
          value: 4.11.0
        volumeMounts:
        - name: config
          mountPath: /etc/config
      volumes:
      - name: config
        configMap:
          name: kube-rbac-proxy
