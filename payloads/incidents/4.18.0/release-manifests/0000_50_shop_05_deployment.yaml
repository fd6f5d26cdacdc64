apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-operator
  namespace: openshift-shop
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
spec:
  selector:
    matchLabels:
      app: shop-operator
  template:
    metadata:
      labels:
        app: shop-operator
    spec:
      serviceAccountName: shop-operator
      containers:
      - name: operator
        image: registry.example/ocp/release@sha256:14a060c8ca56ec7c65820c3a532ec4c5ce4520755f22d36467d05880ee3ebb38
        env:
        - name: RELEASE_VERSION
          value: 4.18.0
        volumeMounts:
        - name: certificate
          mountPath: /etc/tls
      volumes:
      - name: certificate
        secret:
          secretName: shop-serving-cert
