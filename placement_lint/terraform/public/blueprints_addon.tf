# aws-ia/eks-blueprints-addon/aws, version 1.

resource "helm_release" "this" {
  count = coalesce(var.create, true) && coalesce(var.create_release, true) && var.chart != null ? 1 : 0

  name          = coalesce(var.name, var.chart)
  namespace     = var.namespace
  chart         = var.chart
  version       = var.chart_version
  repository    = var.repository
  values        = var.values
  set           = var.set
  set_sensitive = var.set_sensitive
  postrender    = var.postrender
}
