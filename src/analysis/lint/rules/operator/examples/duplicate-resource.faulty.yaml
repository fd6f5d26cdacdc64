# File: new/0000_50_shop_10_settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
data: {owner: shop}
# File: new/0000_50_stock_10_settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
data: {owner: stock}
