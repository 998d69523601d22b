"""The scheduler's filters, one a file, in the order in which it runs them."""

from placement_lint.scheduling.gates import (
    cordon,
    fargate,
    host_ports,
    node_affinity,
    node_name,
    pod_affinity,
    resources,
    size,
    spread,
    taints,
    volumes,
)

GATES = (
    size.GATE,
    cordon.GATE,
    node_name.GATE,
    taints.GATE,
    node_affinity.GATE,
    host_ports.GATE,
    fargate.GATE,
    resources.GATE,
    volumes.GATE,
    spread.GATE,
    pod_affinity.GATE,
)

DAEMON_GATES = (size.GATE, node_name.GATE, taints.GATE, node_affinity.GATE)
"""What the DaemonSet controller asks before it makes a pod. Mirrors `NodeShouldRunDaemonPod`."""
