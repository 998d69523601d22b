# cloudposse/eks-node-group/aws, 0 to 3. The group's name comes from another module.

locals {
  # Up to 0.24 and in 1.0.0, taints are a map of each key to `value:Effect`.
  is_map = can(keys(var.kubernetes_taints))
}

resource "aws_eks_node_group" "default" {
  count = coalesce(var.enabled, true) ? 1 : 0

  cluster_name           = var.cluster_name
  node_group_name_prefix = var.name
  ami_type               = var.ami_type
  capacity_type          = var.capacity_type
  instance_types         = try(coalescelist(var.instance_types[*]), ["t3.medium"])
  labels                 = var.kubernetes_labels
  user_data = [
    var.kubelet_additional_options,
    [for key, rest in local.is_map ? var.kubernetes_taints : {} : "--register-with-taints=${key}=${rest}"],
  ]
  taint = local.is_map ? [] : var.kubernetes_taints

  scaling_config {
    min_size = var.min_size
    max_size = var.max_size
  }
}
