# The objects that second-level operators build in code. docs/drift.md gives the format.
version: 1
owners:
- operator: machine-api-operator
  since: 4.6.0
  before: 4.7.0
  merge: overlay
  # Bug 1955689: the event filter tested for the mutating kind twice.
  watches: [MutatingWebhookConfiguration]
  resync: 10 to 20 minutes
  keeps: [caBundle]
  unjudged: [admissionReviewVersions]
  objects: &machine-api
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: &metadata
      name: machine-api
      annotations: &injected {service.beta.openshift.io/inject-cabundle: "true"}
    webhooks:
    - name: validation.machine.machine.openshift.io
      clientConfig:
        service: {namespace: openshift-machine-api, name: machine-api-operator-webhook, port: 443, path: /validate-machine-openshift-io-v1beta1-machine}
      rules: [{apiGroups: [machine.openshift.io], apiVersions: [v1beta1], resources: [machines], operations: [CREATE, UPDATE]}]
      failurePolicy: Ignore
      sideEffects: None
    - name: validation.machineset.machine.openshift.io
      clientConfig:
        service: {namespace: openshift-machine-api, name: machine-api-operator-webhook, port: 443, path: /validate-machine-openshift-io-v1beta1-machineset}
      rules: [{apiGroups: [machine.openshift.io], apiVersions: [v1beta1], resources: [machinesets], operations: [CREATE, UPDATE]}]
      failurePolicy: Ignore
      sideEffects: None
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: *metadata
    webhooks:
    - name: default.machine.machine.openshift.io
      clientConfig:
        service: {namespace: openshift-machine-api, name: machine-api-operator-webhook, port: 443, path: /mutate-machine-openshift-io-v1beta1-machine}
      rules: [{apiGroups: [machine.openshift.io], apiVersions: [v1beta1], resources: [machines], operations: [CREATE]}]
      failurePolicy: Ignore
      sideEffects: None
    - name: default.machineset.machine.openshift.io
      clientConfig:
        service: {namespace: openshift-machine-api, name: machine-api-operator-webhook, port: 443, path: /mutate-machine-openshift-io-v1beta1-machineset}
      rules: [{apiGroups: [machine.openshift.io], apiVersions: [v1beta1], resources: [machinesets], operations: [CREATE]}]
      failurePolicy: Ignore
      sideEffects: None

- operator: machine-api-operator
  since: 4.7.0
  before: 4.7.12
  merge: replace
  watches: [MutatingWebhookConfiguration]
  resync: 10 to 20 minutes
  keeps: [caBundle]
  unjudged: [admissionReviewVersions]
  objects: *machine-api

- operator: machine-api-operator
  since: 4.7.12
  merge: replace
  watches: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
  resync: 10 to 20 minutes
  keeps: [caBundle]
  unjudged: [admissionReviewVersions]
  objects: *machine-api

# On bare metal. The event filter accepts only the name machine-api, so these are not watched.
- operator: machine-api-operator
  since: 4.13.0
  merge: replace
  resync: 10 to 20 minutes
  keeps: [caBundle]
  unjudged: [admissionReviewVersions, rules, path]
  objects:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: &metal3 {name: machine-api-metal3-remediation, annotations: *injected}
    webhooks:
    - name: validation.metal3remediation.k8s.io
      clientConfig: &provider {service: {namespace: openshift-machine-api, name: machine-api-operator-machine-webhook, port: 443}}
      failurePolicy: Ignore
      sideEffects: None
    - {name: validation.metal3remediationtemplate.k8s.io, clientConfig: *provider, failurePolicy: Ignore, sideEffects: None}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: *metal3
    webhooks:
    - {name: default.metal3remediation.k8s.io, clientConfig: *provider, failurePolicy: Ignore, sideEffects: None}
    - {name: default.metal3remediationtemplate.k8s.io, clientConfig: *provider, failurePolicy: Ignore, sideEffects: None}
