"""`explain`: each workload against each node, one pool, or the cluster without some nodes."""
