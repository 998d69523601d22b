apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - checkout.yaml
  - recommender.yaml
  - storefront.yaml
