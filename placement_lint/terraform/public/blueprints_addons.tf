# aws-ia/eks-blueprints-addons/aws, version 1. The values that it sets itself place no pod.

locals {
  # Each add-on's default namespace, repository, chart and version.
  charts = {
    argo_rollouts                         = ["argo-rollouts", "https://argoproj.github.io/argo-helm", "argo-rollouts", "2.34.3"]
    argo_workflows                        = ["argo-workflows", "https://argoproj.github.io/argo-helm", "argo-workflows", "0.40.14"]
    argocd                                = ["argocd", "https://argoproj.github.io/argo-helm", "argo-cd", "5.55.0"]
    argo_events                           = ["argo-events", "https://argoproj.github.io/argo-helm", "argo-events", "2.4.3"]
    aws_cloudwatch_metrics                = ["amazon-cloudwatch", "https://aws.github.io/eks-charts", "aws-cloudwatch-metrics", "0.0.10"]
    aws_efs_csi_driver                    = ["kube-system", "https://kubernetes-sigs.github.io/aws-efs-csi-driver/", "aws-efs-csi-driver", "2.5.6"]
    aws_for_fluentbit                     = ["kube-system", "https://aws.github.io/eks-charts", "aws-for-fluent-bit", "0.1.32"]
    aws_fsx_csi_driver                    = ["kube-system", "https://kubernetes-sigs.github.io/aws-fsx-csi-driver/", "aws-fsx-csi-driver", "1.9.0"]
    aws_load_balancer_controller          = ["kube-system", "https://aws.github.io/eks-charts", "aws-load-balancer-controller", "1.7.1"]
    aws_node_termination_handler          = ["aws-node-termination-handler", "https://aws.github.io/eks-charts", "aws-node-termination-handler", "0.21.0"]
    aws_privateca_issuer                  = ["cert-manager", "https://cert-manager.github.io/aws-privateca-issuer", "aws-privateca-issuer", "v1.2.7"]
    cert_manager                          = ["cert-manager", "https://charts.jetstack.io", "cert-manager", "v1.14.3"]
    cluster_autoscaler                    = ["kube-system", "https://kubernetes.github.io/autoscaler", "cluster-autoscaler", "9.35.0"]
    cluster_proportional_autoscaler       = ["kube-system", "https://kubernetes-sigs.github.io/cluster-proportional-autoscaler", "cluster-proportional-autoscaler", "1.1.0"]
    external_dns                          = ["external-dns", "https://kubernetes-sigs.github.io/external-dns/", "external-dns", "1.14.3"]
    external_secrets                      = ["external-secrets", "https://charts.external-secrets.io", "external-secrets", "0.9.13"]
    gatekeeper                            = ["gatekeeper-system", "https://open-policy-agent.github.io/gatekeeper/charts", "gatekeeper", "3.15.0"]
    ingress_nginx                         = ["ingress-nginx", "https://kubernetes.github.io/ingress-nginx", "ingress-nginx", "4.12.1"]
    karpenter                             = ["karpenter", "oci://public.ecr.aws/karpenter", "karpenter", "0.37.0"]
    kube_prometheus_stack                 = ["kube-prometheus-stack", "https://prometheus-community.github.io/helm-charts", "kube-prometheus-stack", "48.2.3"]
    metrics_server                        = ["kube-system", "https://kubernetes-sigs.github.io/metrics-server/", "metrics-server", "3.12.0"]
    secrets_store_csi_driver              = ["kube-system", "https://kubernetes-sigs.github.io/secrets-store-csi-driver/charts", "secrets-store-csi-driver", "1.4.1"]
    secrets_store_csi_driver_provider_aws = ["kube-system", "https://aws.github.io/secrets-store-csi-driver-provider-aws", "secrets-store-csi-driver-provider-aws", "0.3.6"]
    velero                                = ["velero", "https://vmware-tanzu.github.io/helm-charts/", "velero", "3.2.0"]
    vpa                                   = ["vpa", "https://charts.fairwinds.com/stable", "vpa", "1.7.5"]
    aws_gateway_api_controller            = ["aws-application-networking-system", "oci://public.ecr.aws/aws-application-networking-k8s", "aws-gateway-controller-chart", "v0.0.18"]
    bottlerocket_update_operator          = ["brupop-bottlerocket-aws", "https://bottlerocket-os.github.io/bottlerocket-update-operator/", "bottlerocket-update-operator", "1.3.0"]
  }
  # Without the cluster's name these charts fail, or leave out their pods.
  named = {
    aws_load_balancer_controller = [{ name = "clusterName", value = var.cluster_name }]
    cluster_autoscaler           = [{ name = "autoDiscovery.clusterName", value = var.cluster_name }]
    karpenter                    = [{ name = "settings.clusterName", value = var.cluster_name }]
  }
  built_in = {
    for key, row in local.charts : key => merge(
      zipmap(["namespace", "repository", "chart", "chart_version"], row), var[key]
    ) if coalesce(var["enable_${key}"], false)
  }
}

resource "helm_release" "this" {
  for_each = coalesce(var.create_kubernetes_resources, true) ? merge(local.built_in, var.helm_releases) : {}

  name          = lookup(each.value, "name", replace(each.key, "_", "-"))
  namespace     = lookup(each.value, "namespace", null)
  chart         = each.value.chart
  version       = lookup(each.value, "chart_version", null)
  repository    = lookup(each.value, "repository", null)
  values        = lookup(each.value, "values", null)
  set           = concat(lookup(local.named, each.key, []), lookup(each.value, "set", []))
  set_sensitive = lookup(each.value, "set_sensitive", null)
  postrender    = lookup(each.value, "postrender", null)
}

resource "aws_eks_addon" "this" {
  for_each = merge({}, var.eks_addons)

  cluster_name         = var.cluster_name
  addon_name           = lookup(each.value, "name", each.key)
  configuration_values = lookup(each.value, "configuration_values", null)
}
