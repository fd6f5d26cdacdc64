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
      expr: up{job="till"} == 0
      labels: {severity: warning}
      annotations:
        summary: The till is down.
        description: No till has answered for a while, so nothing can be sold.
