"""Trees to workloads, fragments and the objects that bear on them."""
