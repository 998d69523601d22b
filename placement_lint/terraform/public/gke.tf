# terraform-google-modules/kubernetes-engine/google, and its submodules that make a cluster.

locals {
  autopilot = strcontains(var.source, "autopilot")
  # These variants add a random suffix to the name of each pool.
  renames = strcontains(var.source, "update-variant")
  linux   = try(coalesce(var.node_pools), [{ name = "default-node-pool" }])
  pools   = flatten([for _ in local.autopilot ? [] : [1] : [local.linux, var.windows_node_pools[*]]])
  labels  = merge(var.node_pools_labels, {})
  taints  = merge(var.node_pools_taints, {})
  added   = lookup(local.labels, "default_values", {})
}

resource "google_container_cluster" "primary" {
  name             = var.name
  location         = coalesce(var.regional, true) ? var.region : var.zones[0]
  node_locations   = var.zones
  enable_autopilot = local.autopilot
  # Its own `default-pool` starts with no nodes, and is not scaled.
  remove_default_node_pool = coalesce(var.remove_default_node_pool, false) || coalesce(var.initial_node_count, 0) == 0
  initial_node_count       = var.initial_node_count

  cluster_autoscaling {
    enabled = try(var.cluster_autoscaling.enabled, false)
  }
}

resource "google_container_node_pool" "pools" {
  for_each = { for pool in local.pools : pool.name => pool }

  cluster        = google_container_cluster.primary.name
  name           = local.renames ? null : each.key
  name_prefix    = each.key
  node_locations = lookup(each.value, "node_locations", "") == "" ? null : split(",", each.value.node_locations)
  node_count     = lookup(each.value, "node_count", 1)

  given             = each.value
  given_names       = local.pools[*].name
  node_pools_labels = local.labels
  node_pools_taints = local.taints

  dynamic "autoscaling" {
    for_each = lookup(each.value, "autoscaling", true) ? [each.value] : []
    content {
      min_node_count       = lookup(autoscaling.value, "min_count", 1)
      max_node_count       = lookup(autoscaling.value, "max_count", 100)
      total_min_node_count = lookup(autoscaling.value, "total_min_count", null)
      total_max_node_count = lookup(autoscaling.value, "total_max_count", null)
    }
  }

  max_pods_per_node = lookup(each.value, "max_pods_per_node", var.default_max_pods_per_node)

  node_config {
    image_type   = lookup(each.value, "image_type", contains(var.windows_node_pools[*].name, each.key) ? "WINDOWS_LTSC_CONTAINERD" : null)
    machine_type = lookup(each.value, "machine_type", "e2-medium")
    preemptible  = lookup(each.value, "preemptible", false)
    spot         = lookup(each.value, "spot", false)
    labels = merge(
      lookup(local.added, "cluster_name", true) ? { cluster_name = var.name } : {},
      lookup(local.added, "node_pool", true) ? { node_pool = each.key } : {},
      lookup(local.labels, "all", {}),
      lookup(local.labels, each.key, {}),
    )
    taint = concat(lookup(local.taints, "all", []), lookup(local.taints, each.key, []))

    dynamic "guest_accelerator" {
      for_each = lookup(each.value, "accelerator_count", 0) > 0 ? [1] : []
      content {
        type  = lookup(each.value, "accelerator_type", null)
        count = each.value.accelerator_count
      }
    }

    dynamic "sandbox_config" {
      for_each = coalesce(lookup(each.value, "sandbox_enabled", null), var.sandbox_enabled, false) ? [1] : []
      content {
        sandbox_type = "gvisor"
      }
    }
  }
}

output "name" { value = google_container_cluster.primary.name }
output "cluster_id" { value = google_container_cluster.primary.id }
output "endpoint" { value = google_container_cluster.primary.endpoint }
