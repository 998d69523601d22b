"""NVIDIA's device plugin can offer one GPU as several, and a pool's declaration does not say so."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from placement_lint.model.cluster import Cluster
from placement_lint.model.gap import Gap
from placement_lint.model.machine import Machine
from placement_lint.model.pool import Pool
from placement_lint.sources.file_names import is_terraform_name
from placement_lint.sources.scan import Scan
from placement_lint.sources.snapshot import Snapshot

SHARING_MARKS = ("timeSlicing", "mps:")
_GPU = "nvidia.com/gpu"
_SHARING = re.compile(r"""^[^#\n]*?\b(?:timeSlicing|mps)["']?[ \t]*[:=](?![ \t]*\{\})""", re.M)
_CHOOSES_A_CONFIG = ("nvidia.com/device-plugin.config", "nvidia.com/mig.config")
_REASON = "GPUs are shared, so how many a node offers is not known"
_REMEDY = "Give `--nodes` a dump of the nodes, or list it under `accept-gaps`."


def with_shared_gpus(cluster: Cluster, snapshot: Snapshot, scan: Scan) -> Cluster:
    """The number of a pool's GPUs is unknown if its label or any file shows them to be shared."""
    requests = (request for workload in cluster.workloads for request in workload.pod.requests)
    if not (any(r.resource == _GPU for r in requests) and any(map(_has_gpus, cluster.pools))):
        return cluster
    in_a_file = next(_settings(snapshot, scan), None)

    def settled(pool: Pool) -> Pool:
        labels = (pool.labels[key] for key in _CHOOSES_A_CONFIG if key in pool.labels)
        spans = (label.at.trace().field.span for label in labels if label.value != "all-disabled")
        where = in_a_file or next(((span.path, span.line) for span in spans), None)
        if not (where and pool.machines and _has_gpus(pool)):
            return pool
        machines = replace(pool.machines, types=tuple(map(_uncounted, pool.machines.types)))
        gap = Gap("not-evaluated", *where, _REASON, _REMEDY)
        return replace(pool, machines=machines, gaps=(*pool.gaps, gap))

    return replace(cluster, pools=tuple(map(settled, cluster.pools)))


def _settings(snapshot: Snapshot, scan: Scan) -> Iterator[tuple[str, int]]:
    marked = (path for mark in SHARING_MARKS for path in scan.marked[mark])
    for path in (*marked, *filter(is_terraform_name, scan.paths)):
        text = snapshot.text(path)
        if _GPU in text and (found := _SHARING.search(text)):
            yield path, text.count("\n", 0, found.start()) + 1


def _has_gpus(pool: Pool) -> bool:
    return bool(pool.machines and any(one.capacity.get(_GPU) for one in pool.machines.types))


def _uncounted(machine: Machine) -> Machine:
    """One with no GPU still has none."""

    def known(amounts: Mapping[str, int]) -> dict[str, int]:
        return {name: milli for name, milli in amounts.items() if name != _GPU or not milli}

    return replace(
        machine, capacity=known(machine.capacity), allocatable=known(machine.allocatable)
    )
