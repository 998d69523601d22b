"""How much of each resource a pod needs. Mirrors `resource.PodRequests`."""

from collections.abc import Iterable
from dataclasses import replace

from placement_lint.model.pod import Request, Resources

Requests = tuple[Request, ...]
SLOTS = "pods"


def is_extended(resource: str) -> bool:
    return "/" in resource and "kubernetes.io/" not in resource


def containers_of(parts: Iterable[Resources]) -> list[Resources]:
    return [part for part in parts if part.is_container]


def total(parts: Iterable[Resources], limits: bool = False) -> Requests:
    """The larger of all that run together, and each init container with the sidecars before it.

    What the pod itself states wins. Overhead comes on top, but makes no limit where there is none.
    """
    by_role: dict[str, Requests] = dict.fromkeys(("container", "sidecar", "pod", "overhead"), ())
    peaks: list[Request] = []
    for part in parts:
        amounts = part.limits if limits and part.role != "overhead" else part.requests
        if part.role == "init":
            peaks += added(by_role["sidecar"], amounts)
        else:
            by_role[part.role] += amounts
    steady = added(by_role["container"], by_role["sidecar"])
    largest = {r.resource: r for r in sorted((*peaks, *steady), key=lambda r: r.milli)}
    largest |= {r.resource: r for r in by_role["pod"]}
    overhead = tuple(r for r in by_role["overhead"] if not limits or r.resource in largest)
    return added(tuple(largest.values()), overhead)


def added(*amounts: Requests) -> Requests:
    """The sum for each resource, pointing at its largest part."""
    totals: dict[str, Request] = {}
    for request in sorted((r for requests in amounts for r in requests), key=lambda r: r.milli):
        earlier = totals.get(request.resource)
        totals[request.resource] = (
            replace(request, milli=request.milli + earlier.milli) if earlier else request
        )
    return tuple(totals[resource] for resource in sorted(totals))


def counted_milli(resource: str, milli: int) -> int:
    """The scheduler counts CPU in thousandths, and all else in whole units, rounded up."""
    return milli if resource == "cpu" else -(-milli // 1000) * 1000


def needs_of(requests: Iterable[Request]) -> dict[str, int]:
    """A request of zero always fits, even on a node that is overcommitted."""
    needs = {r.resource: counted_milli(r.resource, r.milli) for r in requests if r.milli}
    return {SLOTS: 1000, **needs}
