"""Located trees to workloads, node pools and the objects that bear on placement."""
