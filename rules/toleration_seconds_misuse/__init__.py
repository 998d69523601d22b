from collections.abc import Iterator
from dataclasses import replace

from placement_lint.rule_api import Fix, Placement, Problem, Related, Remove, Severity, rule
from placement_lint.rule_api.names import DEFAULT_SECONDS, NO_EXECUTE, NOT_READY, UNREACHABLE
from placement_lint.rule_api.questions import cancels_default, covers, refused_timers
from placement_lint.rule_api.values import Taint, Toleration


@rule("toleration-seconds-misuse", on=Placement, supersedes=("invalid-toleration",))
def check(placement: Placement) -> Iterator[Problem]:
    for block in placement.workload.blocks:
        yield from refused_timers(block)
    for index, toleration in enumerate(placement.tolerations):
        if (problem := _cancelling(placement, toleration)) or (
            toleration.seconds is not None
            and (
                problem := _overwritten(placement, toleration)
                or _shadowed(placement, toleration, placement.tolerations[:index])
                or _looping(placement, toleration)
                or _immediate(placement, toleration, toleration.seconds)
            )
        ):
            yield problem


def _cancelling(placement: Placement, toleration: Toleration) -> Problem | None:
    """The health taints have no value, yet a toleration with one still stops the default."""
    key = toleration.key
    if key not in (NOT_READY, UNREACHABLE) or not cancels_default(toleration, key):
        return None
    if placement.may_tolerate(Taint(toleration.at, key, "", NO_EXECUTE)):
        return None
    return Problem(
        toleration.at["value"],
        f"The taint {key} has no value, so this matches nothing, yet it cancels the default "
        f"{DEFAULT_SECONDS} s: {placement.workload} is evicted at once from such a node.",
        "Remove the value, and write operator: Exists.",
        Severity.NOTE if placement.workload.agent else Severity.WARNING,
    )


def _overwritten(placement: Placement, toleration: Toleration) -> Problem | None:
    untimed = replace(toleration, seconds=None)
    if toleration in placement.pod.tolerations or untimed not in placement.pod.tolerations:
        return None
    return _at_timer(
        toleration,
        f"The DaemonSet controller overwrites this timer, so pods of {placement.workload} stay on "
        f"a node tainted {toleration.key} for ever.",
        "Remove tolerationSeconds.",
        Severity.NOTE,
    )


def _shadowed(
    placement: Placement, toleration: Toleration, earlier: list[Toleration]
) -> Problem | None:
    first = next((other for other in earlier if covers(other, toleration)), None)
    if first is None or first.seconds == toleration.seconds:
        return None
    stay = "for ever" if first.seconds is None else f"for {first.seconds} s"
    problem = _at_timer(
        toleration,
        f"This timer never counts: the first toleration that matches a taint decides, so "
        f"{placement.workload} stays {stay}, not for {toleration.seconds} s.",
        f"Move this toleration above {first}, or remove the timer.",
    )
    return replace(problem, related=(Related(first.at, "this one matches first"),))


def _looping(placement: Placement, toleration: Toleration) -> Problem | None:
    role = placement.cluster.settings.role
    for group in placement.usable:
        ends = (end for end in placement.evictions(group) if end.toleration is toleration)
        for end in (e for e in ends if role(e.taint.key) not in ("condition", "startup")):
            problem = _at_timer(
                toleration,
                f"{placement.workload} can land on {group} and is then {end}, a taint that never "
                "goes away. Its replacement can land there again, without end.",
                "Remove tolerationSeconds to let it stay, or the toleration to keep it off.",
            )
            return replace(problem, related=(Related(end.taint.at, "the permanent taint"),))
    return None


def _immediate(placement: Placement, toleration: Toleration, seconds: int) -> Problem | None:
    role = placement.cluster.settings.role
    if seconds > 0 or not toleration.key or role(toleration.key) == "condition":
        return None
    return _at_timer(
        toleration,
        f"tolerationSeconds: {seconds} does not mean for ever: {placement.workload} is scheduled "
        f"onto a node tainted {toleration.key} and evicted at once.",
        "Remove tolerationSeconds to let it stay.",
    )


def _at_timer(
    toleration: Toleration, message: str, remedy: str, severity: Severity = Severity.WARNING
) -> Problem:
    timer = toleration.at["tolerationSeconds"]
    return Problem(timer, message, remedy, severity, fix=Fix((Remove(timer),)))
