# terraform-google-modules/kubernetes-engine/google//modules/gke-node-pool.

resource "google_container_node_pool" "main" {
  cluster           = var.cluster
  name              = var.name
  name_prefix       = var.name_prefix
  node_locations    = var.node_locations
  node_count        = var.node_count
  max_pods_per_node = var.max_pods_per_node
  node_config       = var.node_config
  autoscaling       = var.node_count == null ? try(coalesce(var.autoscaling), { min_node_count = 1, max_node_count = 100 }) : var.autoscaling
}
