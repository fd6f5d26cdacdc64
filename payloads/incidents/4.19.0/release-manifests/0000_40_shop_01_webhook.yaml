apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: prices
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
    service.beta.openshift.io/inject-cabundle: "true"
webhooks:
- name: prices.example.openshift.io
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    service:
      namespace: openshift-shop
      name: shop-webhook
      port: 444
