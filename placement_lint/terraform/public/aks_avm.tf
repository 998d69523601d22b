# Azure/avm-res-containerservice-managedcluster/azurerm, 0.1 to 0.8. Its inputs were renamed in 0.4.

locals {
  renames = coalesce(var.create_agentpools_before_destroy, var.create_nodepools_before_destroy, false)
  default = try(coalesce(var.default_node_pool), merge({ name = "systempool", count_of = 3 }, var.default_agent_pool))
}

resource "azurerm_kubernetes_cluster" "this" {
  name                      = var.name
  location                  = var.location
  node_provisioning_profile = var.node_provisioning_profile

  default_node_pool = merge(local.default, {
    node_count = try(local.default.node_count, local.default.count_of, null)
  })
}

resource "azurerm_kubernetes_cluster_node_pool" "this" {
  for_each = merge({}, var.node_pools, var.agent_pools)

  kubernetes_cluster_id = azurerm_kubernetes_cluster.this.id
  name                  = local.renames ? null : each.value.name
  name_prefix           = each.value.name
  vm_size               = lookup(each.value, "vm_size", null)
  zones                 = try(each.value.zones, each.value.availability_zones, null)
  mode                  = lookup(each.value, "mode", null)
  os_type               = lookup(each.value, "os_type", null)
  priority              = try(each.value.priority, each.value.scale_set_priority, null)
  node_labels           = lookup(each.value, "node_labels", null)
  node_taints           = lookup(each.value, "node_taints", null)
  auto_scaling_enabled  = try(each.value.auto_scaling_enabled, each.value.enable_auto_scaling, null)
  node_count            = try(each.value.node_count, each.value.count_of, null)
  min_count             = lookup(each.value, "min_count", null)
  max_count             = lookup(each.value, "max_count", null)
  max_pods              = lookup(each.value, "max_pods", null)
  given                 = each.value
  reads                 = ["node_labels", "node_taints"]
}

output "name" { value = azurerm_kubernetes_cluster.this.name }
output "resource_id" { value = azurerm_kubernetes_cluster.this.id }
output "host" { value = azurerm_kubernetes_cluster.this.fqdn }
