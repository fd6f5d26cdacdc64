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
        image: registry.example/ocp/release@sha256:71dac607e8a0ef84d17e038af4a7b15c3593cf1dceafb07e9415b7eeff55ecab
        env:
        - name: RELEASE_VERSION
          value: 4.19.0
        volumeMounts:
        - name: certificate
          mountPath: /etc/tls
      volumes:
      - name: certificate
        secret:
          secretName: shop-serving-cert
