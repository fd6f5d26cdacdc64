# Command: cvosim lint new --overlay till=manifests
# File: new/image-references
apiVersion: image.openshift.io/v1
kind: ImageStream
metadata:
  name: 4.20.1
spec:
  tags:
  - name: till
    from: {kind: DockerImage, name: "registry.example/till:latest"}
# File: manifests/10_till.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: till
  namespace: shop
spec:
  selector:
    matchLabels: {app: till}
  template:
    metadata:
      labels: {app: till}
    spec:
      containers:
      - name: till
        image: registry.example/till:latest
# File: manifests/image-references
apiVersion: image.openshift.io/v1
kind: ImageStream
metadata:
  name: till
spec:
  tags:
  - name: til
    from: {kind: DockerImage, name: "registry.example/till:latest"}
