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
        image: registry.example/ocp/release@sha256:1c7e7ff991f2b9c9c97bed521480fd6b610b9e7dca186412fc47bc8d11af6e2a
        env:
        - name: RELEASE_VERSION
          value: 4.11.1
        volumeMounts:
        - name: config
          mountPath: /etc/config
      volumes:
      - name: config
        configMap:
          name: kube-rbac-proxy
