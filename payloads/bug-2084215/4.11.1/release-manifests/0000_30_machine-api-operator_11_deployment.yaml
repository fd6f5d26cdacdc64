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
        image: registry.example/ocp/release@sha256:5584637c3ab54115798fd2d968dd6ef07b83af53ca1bf04f93124f034b9783ed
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
