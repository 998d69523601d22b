"""Which PodDisruptionBudgets cover which workloads."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from placement_lint.model.paths import parent
from placement_lint.model.policies import Budget
from placement_lint.model.workload import Workload
from placement_lint.scheduling.companions import batch_of, grouped, nearest, nearness
from placement_lint.scheduling.index import ClusterIndex
from placement_lint.scheduling.labels import meets, selects


class _Variants(NamedTuple):
    """What one budget covers: workloads with one variant or several, and the keys it may cover."""

    only: list[Workload]
    several: list[list[Workload]]
    doubted: set[str]


class Budgets:
    """A budget *selects* by labels. It *covers* those of them that it is surely deployed with."""

    def __init__(self, index: ClusterIndex) -> None:
        self.index = index
        self.every = index.companions.every(Budget)
        self._variants: dict[tuple[int, bool], _Variants] = {}

    @cached_property
    def _by_namespace(self) -> dict[str, list[Workload]]:
        whole = (w for w in self.index.pods if w.whole and not w.finished)
        return grouped(whole, lambda workload: workload.pod.namespace)

    @cached_property
    def _selected(self) -> dict[int, list[Workload]]:
        """By the budget's identity, since budgets that say the same are equal."""
        return {id(budget): list(self._select(budget)) for budget in self.every}

    def _select(self, budget: Budget) -> Iterable[Workload]:
        namespace, selector = budget.at.document.namespace or "default", budget.selector
        candidates = self._by_namespace.get(namespace, [])
        if demand := next((d for d in selector or () if d.operator == "In"), None):
            labelled = (
                self.index.by_pod_label.get((demand.key, v), ()) for v in set(demand.values)
            )
            candidates = sorted((w for some in labelled for w in some), key=lambda w: w.key)
        return (
            workload
            for workload in candidates
            if workload.pod.namespace == namespace
            and (workload.whole and not workload.finished)
            and selects(selector, workload.pod.labels)
        )

    def selected(self, budget: Budget) -> list[Workload]:
        return self._selected[id(budget)]

    @cached_property
    def _covering(self) -> dict[Workload, tuple[list[Budget], bool]]:
        selecting: dict[Workload, list[Budget]] = {}
        for budget in self.every:
            for workload in self.selected(budget):
                selecting.setdefault(workload, []).append(budget)
        found = {}
        for workload, budgets in selecting.items():
            chosen, doubtful = self.index.companions.choose(budgets, workload)
            sure = [budget for budget in chosen if self._is_deployed_with(budget, workload)]
            found[workload] = sure, doubtful or bool(chosen and not sure)
        return found

    def _is_deployed_with(self, budget: Budget, workload: Workload) -> bool:
        """Labels such as `app: web` recur, in other environments and in unrelated examples."""
        own, theirs = budget.at.document, workload.document
        if nearness(own, theirs).together or (self.index.cluster.complete and own.namespace):
            return True
        if any(nearness(own, other.document).together for other in self.selected(budget)):
            return False
        folders = [{parent(d.home), parent(parent(d.home))} for d in (own, theirs)]
        return bool(own.namespace) or not (own.origin or folders[0].isdisjoint(folders[1]))

    def covering(self, workload: Workload) -> tuple[list[Budget], bool]:
        """The budgets that cover it, and whether one that is not among them may."""
        budgets, doubtful = self._covering.get(workload, ([], False))
        if "labels" in workload.pod.unknown and not doubtful:
            labels = workload.pod.labels
            doubtful = any(
                all(meets(d, labels[d.key]) for d in budget.selector if d.key in labels)
                for budget in self.index.companions.every(Budget, workload.pod.namespace)
                if budget.selector and budget not in budgets
            )
        return budgets, doubtful

    def members(self, budget: Budget, workload: Workload) -> tuple[tuple[Workload, ...], bool]:
        """The workloads that share a budget, as seen from one of them, and whether more may."""
        key = id(budget), bool(workload.owner)
        if key not in self._variants:
            self._variants[key] = self._covered(budget, as_pods=bool(workload.owner))
        only, several, doubted = self._variants[key]
        nearby = (
            workload
            if workload in some
            else nearest(some, lambda w: w.document, workload.document)[0]
            for some in several
        )
        return (*only, *nearby), bool(doubted - {workload.key})

    def _covered(self, budget: Budget, as_pods: bool) -> _Variants:
        """In a dump, a controller and its pods stand for the same replicas."""
        selected = self.selected(budget)
        covered = [w for w in selected if any(b is budget for b in self._covering[w][0])]
        controllers = [w for w in covered if w.kind != "Pod"]
        if as_pods:
            covered = [w for w in covered if w.kind == "Pod"]
        else:
            made = {
                w for w in covered if w.owner and any(c.is_controller_of(w) for c in controllers)
            }
            covered = [w for w in covered if w not in made]
        variants = grouped(covered, lambda workload: workload.key).values()
        return _Variants(
            [some[0] for some in variants if len(some) == 1],
            [some for some in variants if len(some) > 1],
            {w.key for w in selected if self._covering[w] == ([], True)},
        )

    @cached_property
    def _idle(self) -> dict[object, list[Budget]]:
        idle: dict[object, list[Budget]] = {}
        for budget in self.every:
            covering = (self._covering[workload][0] for workload in self.selected(budget))
            is_used = any(one is budget for budgets in covering for one in budgets)
            if budget.selector and not (budget.unknown or is_used):
                idle.setdefault(batch_of(budget.at.document), []).append(budget)
        return idle

    def idle_beside(self, workload: Workload) -> list[Budget]:
        """Those that are applied together with it, and cover no known workload."""
        return self._idle.get(batch_of(workload.document), []) if self.every else []
