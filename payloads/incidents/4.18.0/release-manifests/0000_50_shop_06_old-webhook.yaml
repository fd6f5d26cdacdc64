apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: retired
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
    service.beta.openshift.io/inject-cabundle: "true"
webhooks:
- name: retired.example.openshift.io
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    service:
      namespace: openshift-shop
      name: retired-webhook
      port: 443
