"""Demands that no known pool meets, where the pools show that to be a mistake.

A partial inventory proves nothing: the label may be on nodes that no file declares.
"""

import re
from collections.abc import Mapping
from functools import cached_property

from placement_lint.model.cluster import Cluster
from placement_lint.model.pod import Requirement
from placement_lint.model.pool import (
    EVERY_NODES_LABELS,
    KARPENTER,
    Pool,
    undeclared_sources,
)
from placement_lint.model.prose import is_kindred_key

_FOR_ADD_ONS = re.compile(r"add-?ons?|base|bootstrap|core|critical|default|infra|system")


class NearMisses:
    def __init__(
        self,
        cluster: Cluster,
        offered: Mapping[str, Mapping[str, list[Pool]]],
    ) -> None:
        self._cluster, self._pools, self._offered = cluster, cluster.pools, offered

    def of(self, demand: Requirement, is_agent: bool = False) -> bool:
        """Agents are often deployed ahead of the nodes that they are for."""
        if demand.operator != "In" or self._is_met(demand):
            return False
        if demand.key in EVERY_NODES_LABELS:
            return self._cluster.listed and not is_agent
        # Karpenter runs on nodes that it did not make.
        if not self._has_first_pool and any(map(_FOR_ADD_ONS.fullmatch, demand.values)):
            return False
        if demand.key in self._offered:
            return "" not in demand.values and not undeclared_sources(self._pools)
        return bool(self.meant_label(demand)) or (self._explain_the_others and not is_agent)

    def meant_label(self, demand: Requirement) -> str:
        """For a key that no pool has: a label with the value that is sought, as `key=value`."""
        for key, values in () if demand.key in self._offered else self._offered.items():
            is_kindred = is_kindred_key(key, demand.key)
            for value in demand.values:
                if value in values and (is_kindred or value in demand.words):
                    return f"{key}={value}"
        return ""

    def _is_met(self, demand: Requirement) -> bool:
        return not self._offered.get(demand.key, {}).keys().isdisjoint(demand.values)

    @cached_property
    def _has_first_pool(self) -> bool:
        return any(pool.autoscaler != KARPENTER for pool in self._pools)

    @cached_property
    def _explain_the_others(self) -> bool:
        """Whether they are a cloud's, which nobody labels by hand, and meet most demands."""
        is_managed = all(p.platform in ("eks", "gke", "aks") or p.autoscaler for p in self._pools)
        if not (is_managed and self._has_first_pool) or undeclared_sources(self._pools):
            return False
        demands = {demand for one in self._cluster.workloads for demand in one.pod.demands}
        own = [d for d in demands if d.operator == "In" and d.key not in EVERY_NODES_LABELS]
        return sum(map(self._is_met, own)) * 2 >= len(own) > 1
