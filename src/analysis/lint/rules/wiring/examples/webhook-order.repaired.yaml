# Command: cvosim diff old new
# File: new/0000_50_shop_30_webhook.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: till
webhooks:
- name: till.shop.example
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    service: {namespace: shop, name: till, port: 443}
# File: new/0000_50_shop_20_service.yaml
apiVersion: v1
kind: Service
metadata:
  name: till
  namespace: shop
spec:
  selector: {app: till}
  ports:
  - port: 443
