"""Mirrors the LimitRanger admission plugin."""

from collections.abc import Iterator
from dataclasses import replace

from placement_lint.model.document import Field
from placement_lint.model.pod import Pod, Request, Resources
from placement_lint.model.policies import Bounds, LimitRange, title_of
from placement_lint.model.quantity import format_milli
from placement_lint.model.record import record
from placement_lint.scheduling.resources import Requests, containers_of, total


@record
class PodRefusal:
    """Why the API server makes no pod. `reason` is a clause, and `remedy` a sentence."""

    at: Field
    """The workload's own field."""
    by: Field
    """The field of the object that refuses it."""
    reason: str
    remedy: str
    lacks_amounts: bool = False
    """Default requests and limits would lift it."""


def _of(amounts: Requests, resource: str) -> Request | None:
    return next((amount for amount in amounts if amount.resource == resource), None)


def _filled(given: Requests, defaults: list[Request]) -> Requests:
    return (*given, *{d.resource: d for d in defaults if not _of(given, d.resource)}.values())


def are_unclear(ranges: list[LimitRange]) -> bool:
    """Whether some are not literal, or two give different defaults: Kubernetes may take either."""
    every = [bounds for one in ranges for bounds in one.bounds]
    return any(one.unknown for one in ranges) or any(
        len(amounts) > len({amount.resource for amount in amounts})
        for amounts in (
            {amount for bounds in every for amount in bounds.default_limits},
            {amount for bounds in every for amount in bounds.default_requests},
        )
    )


def with_defaults(pod: Pod, ranges: list[LimitRange]) -> Pod:
    """Mirrors `mergePodResourceRequirements`. A limit has already become a missing request."""
    if not ranges or "resources" in pod.unknown or are_unclear(ranges):
        return pod
    every = [bounds for one in ranges for bounds in one.bounds]
    limits = [amount for bounds in every for amount in bounds.default_limits]
    requests = [amount for bounds in every for amount in bounds.default_requests]
    resources = tuple(
        replace(one, requests=_filled(one.requests, requests), limits=_filled(one.limits, limits))
        if one.is_container
        else one
        for one in pod.resources
    )
    return replace(pod, resources=resources, requests=total(resources))


def refusals(pod: Pod, ranges: list[LimitRange]) -> Iterator[PodRefusal]:
    """For a pod that has its defaults."""
    containers = containers_of(pod.resources)
    own = tuple(one for one in pod.resources if one.role != "overhead")
    for limit_range in ranges:
        for bounds in limit_range.bounds:
            if bounds.type == "Container":
                for container in containers:
                    yield from _above_default(container, bounds, title_of(limit_range))
                    yield from _beyond(container, bounds, title_of(limit_range))
            elif containers:
                whole = Resources(containers[0].at, "pod", total(own), total(own, limits=True))
                yield from _beyond(whole, bounds, title_of(limit_range))


def _above_default(container: Resources, bounds: Bounds, title: str) -> Iterator[PodRefusal]:
    for limit in bounds.default_limits:
        request, name = _of(container.requests, limit.resource), limit.resource
        if request and request.milli > limit.milli and _of(container.limits, name) is limit:
            asked = format_milli(request.milli)
            yield PodRefusal(
                _own(request, container),
                limit.at,
                f"{container} requests {asked} of {name}, and {title} gives it a limit of "
                f"{format_milli(limit.milli)}",
                f"Request less, or raise the LimitRange's {limit.at.route[-2]}."
                if limit in bounds.most
                else f"Give the container a {name} limit of at least {asked}.",
            )


def _own(amount: Request | None, holder: Resources) -> Field:
    """A default is written in the LimitRange."""
    is_own = amount is not None and amount.at.document is holder.at.document
    return amount.at if amount and is_own else holder.at


def _beyond(holder: Resources, bounds: Bounds, title: str) -> Iterator[PodRefusal]:
    """Mirrors `minConstraint`, `maxConstraint` and `limitRequestRatioConstraint`."""

    def refusal(bound: Request, word: str, amount: Request | None, rule: str) -> PodRefusal:
        has = f"a {bound.resource} {word}"
        has = f"{has} of {format_milli(amount.milli)}" if amount else f"no {has[2:]}"
        return PodRefusal(
            _own(amount, holder),
            bound.at,
            f"{holder} has {has}, and {title} {rule}",
            f"{'Change' if amount else 'Set'} the {word}, or relax the LimitRange.",
        )

    for bound in bounds.least:
        request, limit = _of(holder.requests, bound.resource), _of(holder.limits, bound.resource)
        rule = f"demands at least {format_milli(bound.milli)}"
        if request is None or request.milli < bound.milli:
            yield refusal(bound, "request", request, rule)
        elif limit and limit.milli < bound.milli:
            yield refusal(bound, "limit", limit, rule)
    for bound in bounds.most:
        request, limit = _of(holder.requests, bound.resource), _of(holder.limits, bound.resource)
        rule = f"allows at most {format_milli(bound.milli)}"
        if limit is None or limit.milli > bound.milli:
            yield refusal(bound, "limit", limit, rule)
        elif request and request.milli > bound.milli:
            yield refusal(bound, "request", request, rule)
    for bound in bounds.ratios:
        request, limit = _of(holder.requests, bound.resource), _of(holder.limits, bound.resource)
        rule = f"allows a limit of at most {bound.milli / 1000:g} times the request"
        if request is None or not request.milli:
            yield refusal(bound, "request", request, rule)
        elif limit is None or not 0 < limit.milli * 1000 <= bound.milli * request.milli:
            yield refusal(bound, "limit", limit, f"{rule} of {format_milli(request.milli)}")
