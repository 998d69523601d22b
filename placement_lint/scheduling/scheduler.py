"""Runs the gates over a cluster's state, sharing the work between pods that ask alike."""

from collections.abc import Hashable
from functools import cached_property
from itertools import compress

from placement_lint.model.pod import Pod
from placement_lint.model.pool import HOSTNAME
from placement_lint.scheduling.cluster_state import ClusterState, Group
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason, verdict_of
from placement_lint.scheduling.labels import Verdict


def label_keys(pod: Pod) -> set[str]:
    """The node labels that can sway a verdict on the pod."""
    terms = (term for mount in pod.mounts for term in mount.reach)
    demands = (*pod.demands, *(demand for term in terms for demand in term.labels))
    topologies = (*pod.affinity, *pod.anti_affinity)
    keys = {demand.key for demand in demands} | {t.topology_key for t in topologies if t.required}
    return keys | {spread.topology_key for spread in pod.spreads if spread.required}


def _names(pod: Pod) -> frozenset[str]:
    """The node names and hostnames that the pod singles out."""
    terms = (*pod.node_terms, *(term for mount in pod.mounts for term in mount.reach))
    demands = [*pod.node_selector, *(demand for term in terms for demand in term.labels)]
    named = [demand for demand in demands if demand.key == HOSTNAME]
    named += (demand for term in terms for demand in term.names)
    return frozenset({pod.node_name, *(name for demand in named for name in demand.values)} - {""})


class Scheduler:
    def __init__(self, state: ClusterState) -> None:
        self.state = state
        self._groups: dict[frozenset[str], tuple[Group, ...]] = {}
        self._verdicts: dict[Hashable, dict[Group, Verdict]] = {}

    def groups(self, pod: Pod) -> tuple[Group, ...]:
        """The nodes, grouped as far as this pod cannot tell them apart."""
        names = _names(pod)
        if names not in self._groups:
            self._groups[names] = self.state.groups_apart(names)
        return self._groups[names]

    def verdicts(self, gate: Gate, pod: Pod, groups: tuple[Group, ...]) -> list[Verdict]:
        """One gate's verdict on each of the pod's groups."""
        shared = not gate.personal(self.state)
        known = self._verdicts.setdefault((gate.name, gate.reads(pod)), {}) if shared else {}
        if missing := [group for group in groups if group not in known]:
            reasons = gate.prepare(pod, self.state)
            known.update((group, verdict_of(reasons(group.pool))) for group in missing)
        return [known[group] for group in groups]


class Fit:
    """What some gates say of one pod, for each group of nodes."""

    def __init__(
        self, pod: Pod, scheduler: Scheduler, groups: tuple[Group, ...], gates: tuple[Gate, ...]
    ) -> None:
        self._pod, self._scheduler, self._groups, self._gates = pod, scheduler, groups, gates

    def _columns(self) -> list[list[Verdict]]:
        return [self._scheduler.verdicts(gate, self._pod, self._groups) for gate in self._gates]

    @cached_property
    def verdicts(self) -> dict[Group, Verdict]:
        return dict(zip(self._groups, map(max, zip(*self._columns(), strict=True)), strict=True))

    @cached_property
    def passing(self) -> list[Group]:
        """The groups that no gate closes. Unknown is taken as open."""
        return [group for group, verdict in self.verdicts.items() if verdict is not Verdict.CLOSED]

    def is_open(self, group: Group) -> bool:
        """Whether it surely passes, with nothing unknown."""
        return self.verdicts[group] is Verdict.OPEN

    @cached_property
    def _filters(self) -> list[tuple[str, Filter]]:
        return [(gate.name, gate.prepare(self._pod, self._scheduler.state)) for gate in self._gates]

    def by_gate(self, group: Group) -> dict[str, list[Reason]]:
        """Every reason, under its gate's name and in the scheduler's order."""
        found = ((name, list(reasons(group.pool))) for name, reasons in self._filters)
        return {name: reasons for name, reasons in found if reasons}

    def reasons(self, group: Group) -> list[Reason]:
        return [reason for reasons in self.by_gate(group).values() for reason in reasons]

    def reason_texts(self) -> dict[Group, list[str]]:
        """What `reasons` says of every group, but without asking the gates that are open."""
        texts: dict[Group, list[str]] = {group: [] for group in self._groups}
        for (_, reasons), column in zip(self._filters, self._columns(), strict=True):
            for group in compress(self._groups, column):
                texts[group] += (reason.text for reason in reasons(group.pool))
        return texts

    def blockers(self, group: Group) -> list[Reason]:
        return [reason for reason in self.reasons(group) if reason.closed]
