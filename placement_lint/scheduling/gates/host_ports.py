"""Mirrors the NodePorts plugin."""

from collections.abc import Iterator

from placement_lint.model.pod import HostPort, Pod
from placement_lint.model.pool import Pool
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason


def collide(one: HostPort, other: HostPort) -> bool:
    same_address = one.address == other.address or "0.0.0.0" in (one.address, other.address)
    return same_address and (one.port, one.protocol) == (other.port, other.protocol)


def _prepare(pod: Pod, state: ClusterState) -> Filter:
    def reasons(pool: Pool) -> Iterator[Reason]:
        for port in pod.host_ports:
            taken = (used for resident in state.occupants(pool) for used in resident.host_ports)
            if rival := next((used for used in taken if collide(port, used)), None):
                yield Reason(
                    f"its host port {port.port}/{port.protocol} is in use",
                    "node(s) didn't have free ports for the requested pod ports",
                    f"free or change the host port {port.port}",
                    port.at,
                    rival.at,
                    daemons=tuple(
                        d for d in state.daemons.get(pool, ()) if rival in d.pod.host_ports
                    ),
                )

    return reasons


GATE = Gate("ports", lambda pod: pod.host_ports, _prepare)
