apiVersion: apps/v1
kind: Deployment
metadata:
  name: cluster-version-operator
  namespace: openshift-cluster-version
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  selector:
    matchLabels:
      app: cluster-version-operator
  template:
    metadata:
      labels:
        app: cluster-version-operator
    spec:
      containers:
      - name: cluster-version-operator
        image: {{.ReleaseImage}}
        args:
        - start
        - --always-enable-capabilities=Ingress
        env:
        - name: CLUSTER_PROFILE
          value: {{ .ClusterProfile }}
