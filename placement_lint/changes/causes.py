"""The fields whose change could have caused a problem, likeliest first."""

from collections.abc import Iterator
from typing import NamedTuple

from placement_lint.changes.before_after import WorkloadChange
from placement_lint.engine.judging import RuleProblem
from placement_lint.model.pod import HostPort, PodTerm, Request, Requirement, Spread, Toleration
from placement_lint.model.pool import Pool
from placement_lint.rule_api import Field, Placement
from placement_lint.scheduling.scheduler import label_keys

_Constraint = Toleration | Requirement | PodTerm | Spread | Request | HostPort


class PossibleCause(NamedTuple):
    """A field of today, which the change may have written; or an `earlier` one, taken out."""

    at: Field
    earlier: bool = False


def possible_causes(found: RuleProblem, change: WorkloadChange | None) -> Iterator[PossibleCause]:
    if change:
        yield from _closing(change)
        yield from (PossibleCause(at, True) for at in _only_in(change.before, change.after))
    yield from (PossibleCause(related.at) for related in found.problem.related)
    if change:
        yield from map(PossibleCause, _only_in(change.after, change.before))
        yield from _sizes(change)
    elif isinstance(found.subject, Placement):
        yield PossibleCause(found.subject.workload.document.top["kind"])


def _closing(change: WorkloadChange) -> Iterator[PossibleCause]:
    """What closed each pool that the workload has lost."""
    for pool, group in change.losses:
        if group is None:
            yield PossibleCause(pool.at, True)
            continue
        for reason in change.after.blockers(group):
            yield from (
                PossibleCause(at) for at in (reason.offered, reason.asked) if at is not None
            )
        for key in sorted(label_keys(change.before.pod) & pool.labels.keys()):
            if pool.labels[key] != group.pool.labels.get(key):
                yield PossibleCause(pool.labels[key].at, True)


def _only_in(one: Placement, other: Placement) -> list[Field]:
    shared = set(_constraints(other))
    return [constraint.at for constraint in _constraints(one) if constraint not in shared]


def _constraints(placement: Placement) -> tuple[_Constraint, ...]:
    pod = placement.pod
    preferences = (demand for term in pod.preferred_terms for demand in term.labels)
    return (
        *pod.tolerations,
        *pod.demands,
        *preferences,
        *pod.affinity,
        *pod.anti_affinity,
        *pod.spreads,
        *pod.requests,
        *pod.host_ports,
    )


def _sizes(change: WorkloadChange) -> Iterator[PossibleCause]:
    before, after = change.before.workload, change.after.workload
    if before.replicas != after.replicas and after.replicas_at is not None:
        yield PossibleCause(after.replicas_at)
    if after.rollout and (not before.rollout or before.rollout.at.data != after.rollout.at.data):
        yield PossibleCause(after.rollout.at)
    for pool, group in change.pools:
        if group and _room(pool) != _room(group.pool):
            yield PossibleCause(_declaration(group.pool))


def _room(pool: Pool) -> object:
    machines = [(one.name, one.allocatable) for one in pool.machines.types] if pool.machines else []
    return pool.max_size, pool.allocatable, pool.labels, machines, pool.limits


def _declaration(pool: Pool) -> Field:
    holders = (pool.at, *pool.at.ancestors())
    return next(at for at in holders if at.parent is None or isinstance(at.name, int))
