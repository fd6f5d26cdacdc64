apiVersion: cloudcredential.openshift.io/v1
kind: CredentialsRequest
metadata:
  name: image-registry
  namespace: openshift-image-registry
  annotations:
    capability.openshift.io/name: ImageRegistry
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
spec:
  secretRef:
    name: cloud-credentials
    namespace: openshift-image-registry
  providerSpec:
    kind: AWSProviderSpec
    statementEntries:
    - effect: Allow
      resource: "*"
      action: ["s3:GetObject", "s3:PutObject"]
