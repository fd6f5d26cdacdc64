apiVersion: v1
kind: ServiceAccount
metadata:
  name: image-registry-operator
  namespace: openshift-image-registry
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: image-registry-operator
  namespace: openshift-image-registry
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
spec:
  selector:
    matchLabels:
      app: image-registry-operator
  template:
    metadata:
      labels:
        app: image-registry-operator
    spec:
      serviceAccountName: image-registry-operator
      containers:
      - name: operator
        image: registry.example/ocp/release@sha256:8aa38881af1040bd68d1bc98eafabf75b077341f99ed57baa84260a1d05e9167
        env:
        - name: RELEASE_VERSION
          value: 4.13.0
