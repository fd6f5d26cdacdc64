# File: new/0000_50_shop_10_budget.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: till
  namespace: shop
spec: {maxUnavailable: 1}
