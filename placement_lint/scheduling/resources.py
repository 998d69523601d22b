"""How much of each resource a pod needs. Mirrors `resource.PodRequests`."""

from collections.abc import Iterable
from dataclasses import replace

from placement_lint.model.pod import Request

Requests = tuple[Request, ...]


def is_extended(resource: str) -> bool:
    return "/" in resource and "kubernetes.io/" not in resource


def pod_requests(containers: Iterable[Requests], inits: list[tuple[Requests, bool]]) -> Requests:
    """The larger of all that run together, and each init container with the sidecars before it."""
    sidecars: Requests = ()
    peaks: list[Request] = []
    for requests, is_sidecar in inits:
        running = added(sidecars, requests)
        peaks += running
        if is_sidecar:
            sidecars = running
    steady = added(*containers, sidecars)
    largest = {r.resource: r for r in sorted((*peaks, *steady), key=lambda r: r.milli)}
    return tuple(largest[resource] for resource in sorted(largest))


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
