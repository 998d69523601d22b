"""Mirrors the ResourceQuota admission plugin, and its evaluator for pods."""

from collections import Counter
from collections.abc import Iterator

from placement_lint.model.document import Field
from placement_lint.model.pod import Pod, Request, Requirement
from placement_lint.model.policies import Quota, title_of
from placement_lint.model.prose import listed
from placement_lint.scheduling.labels import meets
from placement_lint.scheduling.limit_ranges import PodRefusal
from placement_lint.scheduling.resources import containers_of, is_extended, total

POD_COUNTS = ("pods", "count/pods")
_QOS = ("cpu", "memory")
_LIMITED = (*_QOS, "ephemeral-storage")


def usage(pod: Pod) -> Counter[str]:
    """What one pod is charged, under each name that a quota may use. Mirrors `PodUsageFunc`."""
    used = Counter(dict.fromkeys(POD_COUNTS, 1000))
    for request in total(pod.resources):
        used[f"requests.{request.resource}"] = request.milli
        if not is_extended(request.resource):
            used[request.resource] = request.milli
    for limit in total(pod.resources, limits=True):
        if limit.resource in _LIMITED:
            used[f"limits.{limit.resource}"] = limit.milli
    return +used


def charged_for(hard: Request, pod: Pod) -> Field | None:
    """The largest of the pod's amounts that count towards an entry of a quota."""
    amounts = total(pod.resources, limits=hard.resource.startswith("limits."))
    return next((amount.at for amount in amounts if amount.resource == _resource(hard)), None)


def _resource(hard: Request) -> str:
    return hard.resource.removeprefix("requests.").removeprefix("limits.")


def counts(quota: Quota, pod: Pod) -> bool:
    """Whether the pod is surely in all of the quota's scopes."""
    return not quota.unknown and all(_in_scope(scope, pod) for scope in quota.scopes)


def _in_scope(scope: Requirement, pod: Pod) -> bool:
    """Mirrors `podMatchesScopeFunc`."""
    match scope.key:
        case "Terminating" | "NotTerminating":
            return pod.has_deadline == (scope.key == "Terminating")
        case "BestEffort" | "NotBestEffort" if "resources" not in pod.unknown:
            own = (one for one in pod.resources if one.role != "overhead")
            amounts = (amount for one in own for amount in (*one.requests, *one.limits))
            asks = any(amount.milli and amount.resource in _QOS for amount in amounts)
            return asks == (scope.key == "NotBestEffort")
        case "PriorityClass" if "priorityClass" not in pod.unknown:
            return meets(scope, pod.priority_class or None)
        case "CrossNamespacePodAffinity":
            terms = (*pod.affinity, *pod.anti_affinity)
            return any(term.namespaces or term.namespace_selector is not None for term in terms)
    return False


def unspecified(quota: Quota, pod: Pod) -> Iterator[PodRefusal]:
    """Mirrors `Constraints`: each container must state the CPU and memory that a quota counts."""
    if any(one.role == "pod" for one in pod.resources):
        return
    for container in containers_of(pod.resources):
        stated = {
            f"{prefix}{r.resource}" for r in container.requests for prefix in ("", "requests.")
        }
        stated |= {f"limits.{limit.resource}" for limit in container.limits}
        lacking = [
            hard for hard in quota.hard if _resource(hard) in _QOS and hard.resource not in stated
        ]
        if lacking:
            names = listed(
                h.resource if "." in h.resource else f"requests.{h.resource}" for h in lacking
            )
            yield PodRefusal(
                container.at,
                lacking[0].at,
                f"{container} does not set {names}, which {title_of(quota)} demands",
                f"Set {names} in its resources, or give the namespace a LimitRange with defaults.",
                lacks_amounts=True,
            )
