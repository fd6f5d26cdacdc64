# File: new/0000_50_shop_10_till.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: till
  namespace: shop
---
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
      serviceAccountName: till
      containers:
      - name: till
        image: registry.example/till:latest
