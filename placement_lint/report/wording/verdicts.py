"""An explanation in words, for every format that people read."""

from collections.abc import Sequence
from typing import NamedTuple

from placement_lint.model.explanation import GroupOutcome, InForce, WorkloadExplanation
from placement_lint.model.prose import listed

NO_WORKLOADS = "Found no workloads to explain."
NO_NODES = "No nodes are known."


class Fact(NamedTuple):
    """Labelled lines about a workload, with any YAML to paste after them."""

    label: str
    lines: Sequence[str]
    snippet: str = ""


def title(workload: WorkloadExplanation) -> str:
    namespace = f"{workload.namespace}/" if workload.namespace else ""
    return f"{workload.kind} {namespace}{workload.name}"


def deployed_as(cluster: str, rendering: str) -> str:
    """`cluster prod, overlays/prod`, or as much of that as is known."""
    return ", ".join(filter(None, (cluster and f"cluster {cluster}", rendering)))


def node_names(nodes: Sequence[str], most: int = 8) -> str:
    return listed(nodes, limit=most)


def reasons(group: GroupOutcome) -> tuple[str, ...]:
    """Every reason, then the eviction unless it is already among them."""
    return tuple(dict.fromkeys(filter(None, (*group.reasons, group.eviction))))


def overall(workload: WorkloadExplanation) -> str:
    """The best of its verdicts, or `short` if some replicas have no node, or `nodeless`."""
    outcomes = {group.outcome for group in workload.groups}
    wanted, placed = workload.wanted, workload.placed
    if outcomes & {"schedules", "stays"}:
        return "short" if wanted and placed is not None and placed < wanted else "schedules"
    return next(
        (name for name in ("evicted", "unknown", "blocked") if name in outcomes), "nodeless"
    )


def replicas(workload: WorkloadExplanation) -> str:
    """The count takes what is unknown as open, so with no pool that is sure it is only a bound."""
    is_bound = bool(workload.placed) and overall(workload) == "unknown"
    if workload.wanted is None:
        return "" if workload.placed is None or is_bound else f"{workload.placed:,} placed"
    if is_bound and workload.placed != workload.wanted:
        return f"{workload.wanted:,} wanted; at most {workload.placed:,} fit"
    if workload.placed is None or is_bound:
        return f"{workload.wanted:,} wanted; how many fit is not known"
    return f"{workload.placed:,} of {workload.wanted:,} placed"


def facts(workload: WorkloadExplanation) -> list[Fact]:
    """All that is known of a workload besides its verdicts."""
    closest = [workload.closest, *(f"- {change}" for change in workload.changes)]
    drain = workload.disruption
    every = (
        Fact("Replicas", [replicas(workload)]),
        Fact("Event", [workload.event or ""]),
        Fact("Held", workload.holders),
        Fact("Closest", closest, workload.snippet),
        Fact("Selects", [_in_force(selector) for selector in workload.selectors]),
        Fact("Tolerates", [_in_force(toleration) for toleration in workload.tolerations]),
        Fact("Eviction", [f"{drain.verdict}: {reason}" for reason in drain.reasons]),
        Fact("Notes", workload.notes),
    )
    return [fact for fact in every if any(fact.lines) or fact.snippet]


def _in_force(item: InForce) -> str:
    return f"{item.text} ({item.source})"
