apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: till-operator.v1.0.0
spec:
  installModes:
  - {type: AllNamespaces, supported: true}
  customresourcedefinitions:
    owned:
    - {name: tills.example.openshift.io, kind: Till, version: v1}
  install:
    strategy: deployment
    spec:
      deployments:
      - name: till-operator
        spec:
          selector:
            matchLabels: {app: till}
          template:
            metadata:
              labels: {app: till}
            spec:
              containers:
              - {name: manager, image: registry.example/till:1.0.0}
  webhookdefinitions:
  - generateName: convert.example.openshift.io
    type: ConversionWebhook
    deploymentName: till-operator
    sideEffects: None
    admissionReviewVersions: [v1]
    containerPort: 443
    targetPort: 9443
    conversionCRDs: [tills.example.openshift.io]
