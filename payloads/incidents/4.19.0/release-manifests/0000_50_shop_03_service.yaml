apiVersion: v1
kind: Service
metadata:
  name: shop-webhook
  namespace: openshift-shop
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
    service.beta.openshift.io/serving-cert-secret-name: shop-serving-cert
spec:
  selector:
    app: shop-operator
  ports:
  - name: https
    port: 443
    targetPort: 9443
