from collections.abc import Iterator
from typing import NamedTuple

from placement_lint.rule_api import (
    Field,
    Fix,
    Placement,
    Problem,
    Put,
    Related,
    Rename,
    Severity,
    rule,
)
from placement_lint.rule_api.names import MASTER, MASTER_LABEL_DROPPED
from placement_lint.rule_api.values import Deprecation, PodTerm, Spread


class _Use(NamedTuple):
    """A label key where it is written. `needed` means that a node without it is refused."""

    key: str
    at: Field
    part_of: Field
    hard: bool
    needed: bool


@rule("deprecated-node-label", on=Placement, supersedes=("no-eligible-node",))
def check(placement: Placement) -> Iterator[Problem]:
    deprecated = placement.cluster.settings.deprecated_labels
    uses = list(_uses(placement))
    for use in uses:
        deprecation = deprecated.get(use.key)
        # Naming the old label beside the new one is how charts support old and new clusters.
        if deprecation and (
            placement.stranded_by(use.part_of)
            or not any(other.key == deprecation.replacement for other in uses)
        ):
            yield _problem(placement, use, deprecation)


def _uses(placement: Placement) -> Iterator[_Use]:
    pod = placement.workload.pod
    yield from (_Use(d.key, d.at, d.at, True, True) for d in pod.node_selector)
    for hard, terms in ((True, pod.node_terms), (False, pod.preferred_terms)):
        for demand in (demand for term in terms for demand in term.labels):
            needed = hard and len(terms) == 1 and demand.operator not in ("NotIn", "DoesNotExist")
            yield _Use(demand.key, demand.at["key"], demand.at, hard, needed)
    topologies: tuple[PodTerm | Spread, ...] = (*pod.affinity, *pod.anti_affinity, *pod.spreads)
    for term in topologies:
        yield _Use(term.topology_key, term.at["topologyKey"], term.at, term.required, False)


def _problem(placement: Placement, use: _Use, deprecation: Deprecation) -> Problem:
    cluster, new = placement.cluster, deprecation.replacement
    successors = [
        pool for pools in placement.index.label_values.get(new, {}).values() for pool in pools
    ]
    if successors:
        gone = not any(pool.label(use.key) for pool in successors)
    else:
        kept = cluster.openshift or cluster.settings.version < MASTER_LABEL_DROPPED
        carried = use.key in placement.index.label_values or (use.key == MASTER and kept)
        gone = deprecation.gone and use.needed and not carried
    strands = gone and placement.stranded_by(use.part_of)
    severity = Severity.WARNING if gone and use.hard else Severity.NOTE
    outcome = "which current nodes no longer carry" if gone else "which nodes may stop carrying"
    edit = Rename(use.at, new) if use.at.name == use.key else Put(use.at, new)
    return Problem(
        use.at,
        f"{placement.workload} uses the deprecated label {use.key}, {outcome}"
        + (", so no node takes it." if strands else "."),
        f"Write {new}.",
        placement.severity if strands else severity,
        related=tuple(Related(p.labels[new].at, f"{p} has the new label") for p in successors[:1]),
        fix=Fix((edit,)),
        strands=strands,
    )
