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
        image: registry.example/ocp/release@sha256:8efd4d1f2528ec15525383b067565cc81073f45e4a6c0f2cc75edad38fcc3dd1
        env:
        - name: RELEASE_VERSION
          value: 4.11.2
        volumeMounts:
        - name: config
          mountPath: /etc/config
      volumes:
      - name: config
        configMap:
          name: baremetal-kube-rbac-proxy
