"""Evaluates the jsonnet files that declare pools or workloads, as for eksctl and Tanka."""
