# terraform-aws-modules/eks/aws, 17 to 21. The versions name their inputs apart, so all are read.

locals {
  creates = coalesce(var.create, var.create_eks, true) ? [1] : []
  name    = try(coalesce(var.cluster_name, var.name), null)
  managed = merge({}, [for _ in local.creates : var.eks_managed_node_groups]...)
  older   = merge({}, [for _ in local.creates : var.node_groups]...)
  own     = merge({}, [for _ in local.creates : var.self_managed_node_groups]...)
  workers = flatten([for _ in local.creates : [var.worker_groups[*], var.worker_groups_launch_template[*]]])
  fargate = merge({}, [for _ in local.creates : var.fargate_profiles]...)
}

resource "aws_eks_cluster" "this" {
  count = length(local.creates)
  name  = local.name

  dynamic "compute_config" {
    for_each = concat(var.compute_config[*], var.cluster_compute_config[*])
    content {
      enabled    = lookup(compute_config.value, "enabled", false)
      node_pools = lookup(compute_config.value, "node_pools", null)
    }
  }
}

module "eks_managed_node_group" {
  source   = "terraform-aws-modules/eks/aws//modules/eks-managed-node-group"
  for_each = { for key, group in local.managed : key => merge(var.eks_managed_node_group_defaults, group) }

  cluster_name    = aws_eks_cluster.this[0].name
  create          = lookup(each.value, "create", null)
  name            = coalesce(lookup(each.value, "name", null), each.key)
  use_name_prefix = lookup(each.value, "use_name_prefix", null)
  ami_type        = lookup(each.value, "ami_type", null)
  capacity_type   = lookup(each.value, "capacity_type", null)
  instance_types  = lookup(each.value, "instance_types", null)
  min_size        = lookup(each.value, "min_size", null)
  max_size        = lookup(each.value, "max_size", null)
  labels          = lookup(each.value, "labels", null)
  taints          = lookup(each.value, "taints", null)
  user_data       = [for input in local.user_data : lookup(each.value, input, null)]
  given           = each.value
}

locals {
  user_data = [
    "bootstrap_extra_args", "kubelet_extra_args", "pre_bootstrap_user_data", "pre_userdata",
    "cloudinit_pre_nodeadm", "cloudinit_post_nodeadm",
  ]
}

resource "aws_eks_node_group" "node_groups" {
  for_each = { for key, group in local.older : key => merge(var.node_groups_defaults, group) }

  cluster_name           = aws_eks_cluster.this[0].name
  node_group_name        = lookup(each.value, "name", null)
  node_group_name_prefix = each.key
  ami_type               = lookup(each.value, "ami_type", null)
  capacity_type          = lookup(each.value, "capacity_type", null)
  instance_types         = try(each.value.instance_types, [var.workers_group_defaults.instance_type], ["m4.large"])
  labels                 = merge(try(var.node_groups_defaults.k8s_labels, {}), try(local.older[each.key].k8s_labels, {}))
  taint                  = lookup(each.value, "taints", [])
  given                  = each.value
  reads                  = ["k8s_labels", "taints"]
  user_data              = [for input in local.user_data : lookup(each.value, input, null)]

  scaling_config {
    min_size = try(each.value.min_capacity, var.workers_group_defaults.asg_min_size, 1)
    max_size = try(each.value.max_capacity, var.workers_group_defaults.asg_max_size, 3)
  }
}

resource "aws_autoscaling_group" "self_managed" {
  for_each = {
    for key, group in local.own : key => merge(var.self_managed_node_group_defaults, group)
    if lookup(group, "create", true) != false
  }

  cluster_name  = aws_eks_cluster.this[0].name
  name          = coalesce(lookup(each.value, "name", null), each.key)
  ami_type      = lookup(each.value, "ami_type", lookup(each.value, "platform", null))
  instance_type = lookup(each.value, "mixed_instances_policy", null) == null ? lookup(each.value, "instance_type", null) : null
  min_size      = lookup(each.value, "min_size", null)
  max_size      = lookup(each.value, "max_size", 3)
  tags          = merge({}, var.tags, lookup(each.value, "tags", null), lookup(each.value, "autoscaling_group_tags", null))
  user_data = concat(
    [for input in local.user_data : lookup(each.value, input, null)],
    [for path in lookup(each.value, "user_data_template_path", null)[*] : file(path)],
  )
}

resource "aws_autoscaling_group" "workers" {
  for_each = { for i, group in local.workers : lookup(group, "name", i) => merge(var.workers_group_defaults, group) }

  cluster_name  = aws_eks_cluster.this[0].name
  name          = each.key
  ami_type      = lookup(each.value, "platform", null)
  instance_type = try(each.value.override_instance_types, each.value.instance_type, null)
  min_size      = lookup(each.value, "asg_min_size", 1)
  max_size      = lookup(each.value, "asg_max_size", 3)
  tag           = lookup(each.value, "tags", [])
  user_data     = [for input in local.user_data : lookup(each.value, input, null)]
}

module "fargate_profile" {
  source   = "terraform-aws-modules/eks/aws//modules/fargate-profile"
  for_each = { for key, profile in local.fargate : key => merge(var.fargate_profile_defaults, profile) }

  cluster_name = aws_eks_cluster.this[0].name
  create       = lookup(each.value, "create", null)
  name         = coalesce(lookup(each.value, "name", null), each.key)
  selectors    = lookup(each.value, "selectors", null)
}

resource "aws_eks_addon" "this" {
  for_each = merge({}, [for _ in local.creates : merge({}, var.cluster_addons, var.addons)]...)

  cluster_name         = aws_eks_cluster.this[0].id
  addon_name           = try(coalesce(each.value.name), each.key)
  configuration_values = try(each.value.configuration_values, null)
}

output "cluster_name" { value = aws_eks_cluster.this[0].name }
output "cluster_id" { value = aws_eks_cluster.this[0].id }
output "cluster_endpoint" { value = aws_eks_cluster.this[0].endpoint }
output "eks_managed_node_groups" { value = module.eks_managed_node_group }
