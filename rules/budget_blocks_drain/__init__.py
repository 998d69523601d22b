from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Severity, Survey, rule
from placement_lint.rule_api.advice import counted, listed, title_of
from placement_lint.rule_api.questions import drain
from placement_lint.rule_api.values import Budget, Drain, OperatorBudget, Workload

_HANG = "Node upgrades and scale-down hang."
_DELETES_HOOK = ("helm.sh/hook-delete-policy", "argocd.argoproj.io/hook-delete-policy")


@rule("budget-blocks-drain", on=Survey)
def check(survey: Survey) -> Iterator[Problem]:
    judged: set[int] = set()
    said: dict[object, Drain] = {}  # The workloads of one budget share their verdict.
    for placement in survey.placements if survey.budgets.every else ():
        # A drain leaves the pods of DaemonSets where they are.
        if placement.workload.whole and not placement.workload.agent:
            found = drain(placement)
            judged.update(map(id, found.budgets if found.verdict != "unknown" else ()))
            told = id(found), placement.workload.long_running
            if found.cause != "no-spare" or told not in said:
                said[told] = found
                yield from _CAUSES[found.cause](placement, found)
    for budget in survey.budgets.every:
        is_for_agents = any(workload.agent for workload in survey.budgets.selected(budget))
        if id(budget) not in judged and not is_for_agents:
            yield from _at_any_scale(budget)
    for made in survey.index.companions.every(OperatorBudget):
        holds = made.holds_on_openshift or not survey.cluster.openshift
        if holds and survey.index.companions.is_settled(made.at.document.outermost):
            message = f"{made.cause}, so its node cannot be drained. {_HANG}"
            yield Problem(made.at, message, made.remedy, paste=made.paste)


def _no_spare(placement: Placement, found: Drain) -> Iterator[Problem]:
    (budget,) = found.budgets
    share, workload = budget.max_unavailable or budget.min_available, placement.workload
    assert share is not None
    scales = {member: placement.index.companions.scale(member) for member in found.members}
    scalers = [scale.autoscaler for scale in scales.values() if scale.autoscaler]
    is_meant = share is budget.max_unavailable and found.healthy == 1 and not scalers
    # A Job ends, and so does the last pod under an autoscaler that goes to zero.
    passes = not workload.long_running or any(scaler.least == 0 for scaler in scalers)
    whose = listed(sorted(map(str, found.members)))
    when = " at the autoscaler's minimum" if scalers else ""
    remedy = "Let one pod go at a time:"
    if share is budget.min_available and not _is_absolute(budget):
        remedy = f"Run more pods, or replace {share.at.name} with:"
    yield Problem(
        share.at,
        f"{title_of(budget)} lets no pod of {whose} be evicted: it has "
        f"{counted(found.healthy, 'pod')}{when}, and {share} leaves none to spare. "
        + ("A drain waits until the pods are gone." if passes else _HANG),
        remedy,
        Severity.NOTE if is_meant or passes else Severity.WARNING,
        {"maxUnavailable": 1},
        tuple(
            Related(scale.least_at, f"{member} has {counted(scale.least, 'pod')}")
            if scale.least_at is not None and scale.least is not None
            else Related(member.document.top.at("metadata.name"), "it names no number of replicas")
            for member, scale in scales.items()
        ),
    )


def _several(placement: Placement, found: Drain) -> Iterator[Problem]:
    """The finding stands at the budget with the widest selector."""
    widest, *others = sorted(found.budgets, key=lambda b: (len(b.selector or ()), title_of(b)))
    titles = listed(map(title_of, (widest, *others)))
    yield Problem(
        widest.at["selector"],
        f"No pod of {placement.workload} can be evicted: {titles} "
        f"{'all' if len(others) > 1 else 'both'} select its pods, and eviction refuses a pod with "
        f"more than one budget. {_HANG}",
        "Narrow the selectors until each pod has one budget, or delete a budget.",
        Severity.WARNING if placement.workload.long_running else Severity.NOTE,
        related=tuple(Related(other.at["selector"], "this selects them too") for other in others),
    )


def _no_scale(placement: Placement, found: Drain) -> Iterator[Problem]:
    (budget,) = found.budgets
    share, workload = budget.max_unavailable or budget.min_available, placement.workload
    if not workload.long_running and any(
        w.long_running for w in placement.budgets.selected(budget)
    ):
        return  # Those are the ones to name.
    culprits = listed(map(str, found.members))
    lasts = workload.long_running and not all(map(_is_soon_deleted, found.members))
    jobs = all(member.kind in ("Job", "CronJob") for member in found.members)
    yield Problem(
        budget.at["selector"],
        f"{title_of(budget)} lets no pod of {workload} be evicted: it selects the pods of "
        f"{culprits}, which have no scale, so its {share} cannot be computed. "
        + ("That holds while one of them exists, even if it has finished." if jobs else _HANG),
        "Give minAvailable a whole number, which needs no scale."
        if workload in found.members
        else f"Select a label that the pods of {culprits} do not have.",
        Severity.WARNING if lasts else Severity.NOTE,
        related=tuple(Related(member.labels_at, "these match") for member in found.members),
    )


def _is_soon_deleted(job: Workload) -> bool:
    """A finished Job's pods stay, unless something deletes the Job."""
    top = job.document.top
    annotations, seconds = top.at("metadata.annotations"), top.at("spec.ttlSecondsAfterFinished")
    return job.kind == "Job" and (
        seconds.integer is not None
        or any("succeeded" in annotations[key].raw.lower() for key in _DELETES_HOOK)
    )


def _no_number(placement: Placement, found: Drain) -> Iterator[Problem]:
    (budget,) = found.budgets
    yield Problem(
        budget.at,
        f"{title_of(budget)} lets no pod of {placement.workload} be evicted: it has neither "
        f"minAvailable nor maxUnavailable, and then allows nothing. {_HANG}",
        "Say how many pods may go at a time:",
        paste={"maxUnavailable": 1},
    )


def _no_other_node(placement: Placement, found: Drain) -> Iterator[Problem]:
    """The first evictions are allowed, but their replacements never become ready."""
    if not (found.needed and placement.sees_all_it_can_use and placement.workload.long_running):
        return
    pools = [pool for group in placement.usable for pool in group.members]
    is_alone = len(pools) == 1 and (pools[0].is_node or pools[0].max_size == 1)
    (budget,) = found.budgets
    share = budget.max_unavailable or budget.min_available
    if is_alone and share and found.members == (placement.workload,):
        yield Problem(
            share.at,
            f"A drain of {pools[0]} stops at {title_of(budget)}: {placement.workload} can run on "
            f"no other node, so evicted pods are not replaced, and {found.needed:,} must stay.",
            "Give it a second node, or remove the budget.",
            Severity.NOTE,
            related=(Related(pools[0].at, "its only node"),),
        )


def _is_absolute(budget: Budget) -> bool:
    least, most = budget.min_available, budget.max_unavailable
    return bool(
        (most and not most.number) or (least and least.is_percentage and least.number == 100)
    )


def _at_any_scale(budget: Budget) -> Iterator[Problem]:
    """For a budget whose pods are not known."""
    share = budget.max_unavailable or budget.min_available
    if share and budget.selector is not None and _is_absolute(budget):
        yield Problem(
            share.at,
            f"With {share}, {title_of(budget)} lets none of the pods that it selects be evicted, "
            "however many there are.",
            "Unless their nodes must never be drained, let one pod go at a time:",
            Severity.NOTE,
            {"maxUnavailable": 1},
        )


_CAUSES = {
    "no-spare": _no_spare,
    "several": _several,
    "no-scale": _no_scale,
    "no-number": _no_number,
    "": _no_other_node,
}
