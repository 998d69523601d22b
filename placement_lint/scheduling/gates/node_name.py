"""Mirrors the NodeName plugin."""

from collections.abc import Iterator

from placement_lint.model.pod import Pod
from placement_lint.model.pool import Pool
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason


def _prepare(pod: Pod, state: ClusterState) -> Filter:
    def reasons(pool: Pool) -> Iterator[Reason]:
        name = pod.node_name
        if "nodeName" in pod.unknown:
            yield Reason("the pod's nodeName is not known")
        elif name and not pool.is_node and name not in state.nodes:
            yield Reason(f"whether it has a node named {name} is not known")
        elif name and not (pool.is_node and pool.name == name):
            event = "node(s) didn't match the requested node name"
            yield Reason(f"nodeName asks for {name}", event, "remove or correct nodeName")

    return reasons


GATE = Gate("nodeName", lambda pod: (pod.node_name, pod.unknown), _prepare)
