# File: new/0000_50_shop_10_account.yaml
apiVersion: v1
kind: ServiceAccount
metadata: {name: till, namespace: default}
automountServiceAccountToken: false
