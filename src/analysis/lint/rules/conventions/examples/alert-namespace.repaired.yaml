# Command: cvosim diff old new
# File: new/0000_50_shop_10_alerts.yaml
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: till
  namespace: shop
spec:
  groups:
  - name: till
    rules:
    - alert: TillDown
      expr: sum by (namespace) (up{job="till"}) == 0
