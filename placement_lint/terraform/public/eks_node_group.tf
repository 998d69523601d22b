# terraform-aws-modules/eks/aws//modules/eks-managed-node-group, 18 to 21.

resource "aws_eks_node_group" "this" {
  count = coalesce(var.create, true) ? 1 : 0

  cluster_name           = var.cluster_name
  node_group_name        = coalesce(var.use_name_prefix, true) ? null : var.name
  node_group_name_prefix = var.name
  ami_type               = var.ami_type
  capacity_type          = var.capacity_type
  instance_types         = var.instance_types
  labels                 = var.labels
  taint                  = [for taint in try(coalesce(var.taints), []) : taint]
  given                  = var.given
  reads                  = ["labels", "taints"]
  user_data = [
    var.user_data, var.bootstrap_extra_args, var.pre_bootstrap_user_data,
    var.cloudinit_pre_nodeadm, var.cloudinit_post_nodeadm,
  ]

  scaling_config {
    min_size = coalesce(var.min_size, 1)
    max_size = coalesce(var.max_size, 3)
  }
}

output "node_group_labels" { value = var.labels }
output "node_group_taints" { value = aws_eks_node_group.this[0].taint }
