# kube-hetzner/kube-hetzner/hcloud 2. It makes plain servers, so this resource stands for a pool.

locals {
  servers    = coalesce(var.control_plane_nodepools, [])
  agents     = coalesce(var.agent_nodepools, [])
  autoscaled = coalesce(var.autoscaler_nodepools, [])
  is_open    = coalesce(var.allow_scheduling_on_control_plane, false) || length(local.agents) == 0
  pools = concat(
    [for pool in local.servers : {
      given  = pool
      labels = ["node-role.kubernetes.io/control-plane=true"]
      taints = local.is_open ? [] : ["node-role.kubernetes.io/control-plane:NoSchedule"]
    }],
    [for pool in local.agents : { given = pool, labels = [], taints = [] }],
  )
}

resource "kube_hetzner_nodepool" "fixed" {
  for_each = { for pool in local.pools : pool.given.name => pool }

  name        = each.value.given.name
  server_type = each.value.given.server_type
  nodes       = try(each.value.given.count, null)
  labels = {
    for pair in concat(each.value.labels, each.value.given.labels) :
    split("=", pair)[0] => try(split("=", pair)[1], "")
  }
  taints = [
    for text in concat(each.value.taints, each.value.given.taints) : {
      key    = split("=", split(":", text)[0])[0]
      value  = try(split("=", split(":", text)[0])[1], "")
      effect = split(":", text)[1]
    }
  ]
}

resource "kube_hetzner_nodepool" "autoscaled" {
  for_each = { for pool in local.autoscaled : pool.name => pool }

  name        = each.value.name
  server_type = each.value.server_type
  min_nodes   = each.value.min_nodes
  max_nodes   = each.value.max_nodes
  labels      = try(each.value.labels, {})
  taints      = try(each.value.taints, [])
}
