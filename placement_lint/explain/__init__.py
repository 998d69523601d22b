"""`explain`: where each workload can run, and why not elsewhere."""
