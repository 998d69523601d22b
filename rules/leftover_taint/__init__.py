from collections.abc import Iterator

from placement_lint.rule_api import Field, Placement, Problem, Related, Severity, Survey, rule
from placement_lint.rule_api.advice import listed
from placement_lint.rule_api.names import UNSCHEDULABLE
from placement_lint.rule_api.questions import shortfall
from placement_lint.rule_api.values import Pool

_CORDON = "a cordon"


@rule("leftover-taint", on=Survey, needs_nodes=True)
def check(survey: Survey) -> Iterator[Problem]:
    leftovers = _leftovers(survey)
    victims = _victims(survey) if leftovers else {}
    for name, places in leftovers.items():
        nodes = listed(str(pool) for pool, _ in places)
        unused = "" if name == _CORDON else ", which no workload tolerates by name"
        hurt = victims.get(name, [])
        cost = f" It costs {listed(str(p.workload) for p in hurt)} a replica." if hurt else ""
        wanted = (
            placement.workload.replicas_at or placement.workload.at["nodeSelector"]
            for placement in hurt
        )
        yield Problem(
            places[0][1],
            f"Ordinary pods are kept off {nodes} by {name}{unused}.{cost}",
            "Uncordon it once the work is done."
            if name == _CORDON
            else "Remove it if it is no longer meant.",
            Severity.WARNING if hurt else Severity.NOTE,
            related=(
                *(Related(at, f"and on {pool}") for pool, at in places[1:4]),
                *(Related(at, "not all of these are placed") for at in wanted),
            ),
        )


def _leftovers(survey: Survey) -> dict[str, list[tuple[Pool, Field]]]:
    role = survey.cluster.settings.role
    pods = survey.index.pods.values()
    named = {t.key for pod in pods for t in pod.tolerations}
    named.update(*(pod.unknown_tolerations for pod in pods))
    found: dict[str, list[tuple[Pool, Field]]] = {}
    for pool in survey.cluster.pools:
        cordons = [pool.cordon, *(taint.at for taint in pool.taints if taint.key == UNSCHEDULABLE)]
        if at := next(filter(None, cordons), None):
            found.setdefault(_CORDON, []).append((pool, at))
        for taint in pool.taints:
            by_hand = role(taint.key) == "dedicated" and not taint.added_by
            if by_hand and taint.repels and taint.key not in named:
                found.setdefault(f"the taint {taint}", []).append((pool, taint.at))
    return found


def _victims(survey: Survey) -> dict[str, list[Placement]]:
    """The workloads short of replicas for which each taint alone closes a node."""
    victims: dict[str, list[Placement]] = {}
    for placement in survey.placements:
        if not (placement.workload.whole and placement.workload.long_running):
            continue
        if not (placement.proven or (shortfall(placement) and placement.sees_all_it_can_use)):
            continue
        for name in dict.fromkeys(_sole_obstacles(placement)):
            victims.setdefault(name, []).append(placement)
    return victims


def _sole_obstacles(placement: Placement) -> Iterator[str]:
    for group in placement.selection.passing:
        names = set()
        for reason in placement.blockers(group):
            taint, cordon = reason.taint, group.pool.cordon
            cordoned = taint.key == UNSCHEDULABLE if taint else cordon and reason.offered is cordon
            names.add(_CORDON if cordoned else f"the taint {taint}")
        if len(names) == 1:
            yield names.pop()
