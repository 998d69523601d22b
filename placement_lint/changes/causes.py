"""The fields whose change could have caused a problem, likeliest first."""

from collections.abc import Iterator
from typing import NamedTuple

from placement_lint.changes.before_after import Shift
from placement_lint.engine.judging import RuleProblem
from placement_lint.model.pod import HostPort, PodTerm, Request, Requirement, Spread, Toleration
from placement_lint.model.pool import Pool
from placement_lint.rule_api import Field, Placement
from placement_lint.scheduling.scheduler import label_keys

_Constraint = Toleration | Requirement | PodTerm | Spread | Request | HostPort


class Suspect(NamedTuple):
    """A field of today, which the change may have written; or an `earlier` one, taken out."""

    at: Field
    earlier: bool = False


def suspects(raised: RuleProblem, shift: Shift | None) -> Iterator[Suspect]:
    if shift:
        yield from _closing(shift)
        yield from (Suspect(at, True) for at in _only_in(shift.before, shift.after))
    yield from (Suspect(related.at) for related in raised.problem.related)
    if shift:
        yield from map(Suspect, _only_in(shift.after, shift.before))
        yield from _sizes(shift)
    elif isinstance(raised.subject, Placement):
        yield Suspect(raised.subject.workload.document.top["kind"])


def _closing(shift: Shift) -> Iterator[Suspect]:
    """What closed each pool that the workload has lost."""
    for pool, group in shift.losses:
        if group is None:
            yield Suspect(pool.at, True)
            continue
        for reason in shift.after.blockers(group):
            yield from (Suspect(at) for at in (reason.offered, reason.asked) if at is not None)
        for key in sorted(label_keys(shift.before.pod) & pool.labels.keys()):
            if pool.labels[key] != group.pool.labels.get(key):
                yield Suspect(pool.labels[key].at, True)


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


def _sizes(shift: Shift) -> Iterator[Suspect]:
    before, after = shift.before.workload, shift.after.workload
    if before.replicas != after.replicas and after.replicas_at is not None:
        yield Suspect(after.replicas_at)
    if after.rollout and (not before.rollout or before.rollout.at.data != after.rollout.at.data):
        yield Suspect(after.rollout.at)
    for pool, group in shift.fates:
        if group and _room(pool) != _room(group.pool):
            yield Suspect(_declaration(group.pool))


def _room(pool: Pool) -> object:
    return pool.max_size, pool.allocatable, pool.labels


def _declaration(pool: Pool) -> Field:
    holders = (pool.at, *pool.at.ancestors())
    return next(at for at in holders if at.parent is None or isinstance(at.name, int))
