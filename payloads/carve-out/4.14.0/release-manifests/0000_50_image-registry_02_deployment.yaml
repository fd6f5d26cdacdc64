apiVersion: v1
kind: ServiceAccount
metadata:
  name: image-registry-operator
  namespace: openshift-image-registry
  annotations:
    capability.openshift.io/name: ImageRegistry
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: image-registry-operator
  namespace: openshift-image-registry
  annotations:
    capability.openshift.io/name: ImageRegistry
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
        image: registry.example/ocp/release@sha256:0891ad1800cdf2967071997734390c6fc1229c6fe2fbcfce82447c81ca91d40d
        env:
        - name: RELEASE_VERSION
          value: 4.14.0
