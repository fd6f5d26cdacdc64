# File: old/0000_50_shop_10_account.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: till
  namespace: shop
# File: old/0000_50_shop_20_till.yaml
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
# File: new/0000_50_shop_20_till.yaml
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
      serviceAccountName: cashier
      containers:
      - name: till
        image: registry.example/till:latest
# File: both/0000_50_shop_30_operator.yaml
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: shop
status:
  versions:
  - {name: operator, version: 0.0.1-snapshot}
# File: new/0000_50_shop_40_account.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: till
  namespace: shop
  annotations:
    release.openshift.io/delete: "true"
