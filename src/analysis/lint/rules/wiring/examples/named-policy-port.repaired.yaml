# File: new/0000_50_shop_10_policy.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: metrics
  namespace: shop
spec:
  podSelector: {}
  ingress:
  - ports:
    - port: 8443
