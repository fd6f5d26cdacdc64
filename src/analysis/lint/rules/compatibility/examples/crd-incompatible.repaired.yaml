# File: old/0000_10_shop_01_tills.crd.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tills.shop.example
spec:
  group: shop.example
  names: {kind: Till, plural: tills}
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          payment:
            type: string
            enum: [Cash, Card]
# File: new/0000_10_shop_01_tills.crd.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tills.shop.example
spec:
  group: shop.example
  names: {kind: Till, plural: tills}
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          payment:
            type: string
            enum: [Cash, Card, Phone]
