# File: old/0000_50_shop_10_crd.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tills.shop.example
spec:
  group: shop.example
  scope: Cluster
  names: {kind: Till, plural: tills}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object}}
# File: new/0000_50_shop_10_crd.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tills.shop.example
spec:
  group: shop.example
  scope: Cluster
  names: {kind: Till, plural: tills}
  versions:
  - name: v1alpha1
    served: false
    storage: false
    schema: {openAPIV3Schema: {type: object}}
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object}}
