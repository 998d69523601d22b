apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: prod
resources:
  - ../../base
  - invoices.yaml
patches:
  - path: storefront.yaml
