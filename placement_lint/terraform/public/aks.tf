# Azure/aks/azurerm, 4 to 11.

locals {
  # From 8 on, a pool's name gets a random suffix unless it says otherwise.
  renames = var.version == null ? true : var.version >= 8
}

resource "azurerm_kubernetes_cluster" "main" {
  name     = try(coalesce(var.cluster_name), "${var.prefix}-aks", null)
  location = var.location

  default_node_pool {
    name                         = coalesce(var.agents_pool_name, "nodepool")
    vm_size                      = coalesce(var.agents_size, "Standard_D2s_v3")
    zones                        = var.agents_availability_zones
    node_labels                  = var.agents_labels
    node_taints                  = var.agents_taints
    only_critical_addons_enabled = var.only_critical_addons_enabled
    auto_scaling_enabled         = coalesce(var.auto_scaling_enabled, var.enable_auto_scaling, false)
    node_count                   = coalesce(var.agents_count, 2)
    min_count                    = var.agents_min_count
    max_count                    = var.agents_max_count
    max_pods                     = var.agents_max_pods
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "node_pool" {
  for_each = merge(var.node_pools, {})

  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  name                  = lookup(each.value, "create_before_destroy", local.renames) ? null : each.value.name
  name_prefix           = each.value.name
  vm_size               = lookup(each.value, "vm_size", null)
  zones                 = lookup(each.value, "zones", null)
  mode                  = lookup(each.value, "mode", null)
  os_type               = lookup(each.value, "os_type", null)
  priority              = lookup(each.value, "priority", null)
  node_labels           = lookup(each.value, "node_labels", null)
  node_taints           = lookup(each.value, "node_taints", null)
  auto_scaling_enabled  = try(each.value.auto_scaling_enabled, each.value.enable_auto_scaling, null)
  node_count            = lookup(each.value, "node_count", null)
  min_count             = lookup(each.value, "min_count", null)
  max_count             = lookup(each.value, "max_count", null)
  max_pods              = lookup(each.value, "max_pods", null)
  given                 = each.value
  reads                 = ["node_labels", "node_taints"]
}

output "aks_id" { value = azurerm_kubernetes_cluster.main.id }
output "aks_name" { value = azurerm_kubernetes_cluster.main.name }
output "host" { value = azurerm_kubernetes_cluster.main.fqdn }
output "admin_host" { value = azurerm_kubernetes_cluster.main.fqdn }
