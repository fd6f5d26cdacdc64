apiVersion: v1
kind: ServiceAccount
metadata:
  name: machine-api-operator
  namespace: openshift-machine-api
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: machine-api-operator
  namespace: openshift-machine-api
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
spec:
  selector:
    matchLabels:
      app: machine-api-operator
  template:
    metadata:
      labels:
        app: machine-api-operator
    spec:
      serviceAccountName: machine-api-operator
      containers:
      - name: operator
        image: registry.example/ocp/release@sha256:6920ebb347bed0a4692ab9765c56154544082d4b5db0b3f08814ad32ddb4701b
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
