"""Changes that would open a node, or steer a pod to one."""

from collections.abc import Collection, Iterable

from placement_lint.model.edit import Append, Fix
from placement_lint.model.pod import Requirement
from placement_lint.model.pool import HOSTNAME, Pool, Taint
from placement_lint.model.prose import near_spelling
from placement_lint.model.tree import Plain
from placement_lint.model.workload import Workload
from placement_lint.scheduling.survey import Survey
from placement_lint.scheduling.tolerance import toleration_for


def tolerations_for(taints: Iterable[Taint]) -> Plain:
    return {"tolerations": [toleration_for(taint) for taint in dict.fromkeys(taints)]}


def adding_tolerations(workload: Workload, taints: Iterable[Taint]) -> Fix | None:
    """None for a fragment with no such list, since its chart or operator may not read one."""
    written = workload.written("tolerations")
    if not workload.whole and written.node is None:
        return None
    return Fix(tuple(Append(written, toleration_for(taint)) for taint in dict.fromkeys(taints)))


def selector_for(pools: Collection[Pool], taint: Taint, survey: Survey) -> dict[str, Plain] | None:
    """One label that these pools all have and no other has; one like the taint, if there is."""
    candidates = [
        (key, value)
        for key, label in next(iter(pools)).labels.items()
        if (value := label.value) is not None
        and key != HOSTNAME
        and set(survey.label_values[key][value]) == set(pools)
    ]

    def oddness(label: tuple[str, str]) -> tuple[bool, bool, bool, str]:
        key, value = label
        return key != taint.key, value != taint.value, "/" in key, key

    return dict([min(candidates, key=oddness)]) if candidates else None


def respelling(demand: Requirement, survey: Survey) -> str | None:
    """The known label that a demand most plausibly misspells."""
    known = survey.label_values
    wanted = demand.values[0] if demand.operator == "In" else None
    if demand.key not in known:
        key = near_spelling(demand.key, known, 0.85)
        return key and (key if wanted is None else f"{key}={wanted}")
    if wanted is None or wanted in known[demand.key]:
        return None
    value = near_spelling(wanted, known[demand.key], 0.7)
    return None if value is None else f"{demand.key}={value}"
