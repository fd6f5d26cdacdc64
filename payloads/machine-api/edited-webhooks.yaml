# In each configuration, someone changed the first port from 443 to 444.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: machine-api
  annotations:
    service.beta.openshift.io/inject-cabundle: "true"
webhooks:
- name: validation.machine.machine.openshift.io
  admissionReviewVersions: [v1beta1]
  failurePolicy: Ignore
  sideEffects: None
  timeoutSeconds: 10
  clientConfig:
    caBundle: Y2VydGlmaWNhdGU=
    service:
      namespace: openshift-machine-api
      name: machine-api-operator-webhook
      path: /validate-machine-openshift-io-v1beta1-machine
      port: 444
  rules:
  - {apiGroups: [machine.openshift.io], apiVersions: [v1beta1], resources: [machines], operations: [CREATE, UPDATE], scope: "*"}
- name: validation.machineset.machine.openshift.io
  admissionReviewVersions: [v1beta1]
  failurePolicy: Ignore
  sideEffects: None
  timeoutSeconds: 10
  clientConfig:
    caBundle: Y2VydGlmaWNhdGU=
    service:
      namespace: openshift-machine-api
      name: machine-api-operator-webhook
      path: /validate-machine-openshift-io-v1beta1-machineset
      port: 443
  rules:
  - {apiGroups: [machine.openshift.io], apiVersions: [v1beta1], resources: [machinesets], operations: [CREATE, UPDATE], scope: "*"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: machine-api
  annotations:
    service.beta.openshift.io/inject-cabundle: "true"
webhooks:
- name: default.machine.machine.openshift.io
  admissionReviewVersions: [v1beta1]
  failurePolicy: Ignore
  sideEffects: None
  timeoutSeconds: 10
  clientConfig:
    caBundle: Y2VydGlmaWNhdGU=
    service:
      namespace: openshift-machine-api
      name: machine-api-operator-webhook
      path: /mutate-machine-openshift-io-v1beta1-machine
      port: 444
  rules:
  - {apiGroups: [machine.openshift.io], apiVersions: [v1beta1], resources: [machines], operations: [CREATE], scope: "*"}
- name: default.machineset.machine.openshift.io
  admissionReviewVersions: [v1beta1]
  failurePolicy: Ignore
  sideEffects: None
  timeoutSeconds: 10
  clientConfig:
    caBundle: Y2VydGlmaWNhdGU=
    service:
      namespace: openshift-machine-api
      name: machine-api-operator-webhook
      path: /mutate-machine-openshift-io-v1beta1-machineset
      port: 443
  rules:
  - {apiGroups: [machine.openshift.io], apiVersions: [v1beta1], resources: [machinesets], operations: [CREATE], scope: "*"}
