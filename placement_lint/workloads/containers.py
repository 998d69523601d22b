"""What a pod's containers and volumes ask of a node."""

from collections.abc import Iterator

from placement_lint.model.document import Field
from placement_lint.model.pod import HostPort, Mount, Request
from placement_lint.model.quantity import parse_milli
from placement_lint.model.version import Version
from placement_lint.scheduling import versions
from placement_lint.scheduling.resources import Requests, added, pod_requests


def amounts(mapping: Field) -> Requests:
    """The quantities of a resource list that can be read."""
    parsed = ((name, entry, parse_milli(entry.data)) for name, entry in mapping.entries().items())
    return tuple(Request(entry, name, milli) for name, entry, milli in parsed if milli is not None)


def _requested(resources: Field) -> Requests:
    """A limit with no request counts as the request."""
    if not resources:
        return ()
    written = resources["requests"].entries()
    implied = (limit for limit in amounts(resources["limits"]) if limit.resource not in written)
    return (*amounts(resources["requests"]), *implied)


def _is_sidecar(container: Field) -> bool:
    return container["restartPolicy"].text == "Always"


def requests(spec: Field, version: Version) -> Requests:
    containers = [_requested(item["resources"]) for item in spec["containers"].items()]
    inits = [
        (_requested(item["resources"]), _is_sidecar(item) and version >= versions.SIDECARS)
        for item in spec["initContainers"].items()
    ]
    total = {request.resource: request for request in pod_requests(containers, inits)}
    if version >= versions.POD_RESOURCES:
        # The pod's own request wins. Its limit stands in only where no container asks.
        total = {r.resource: r for r in amounts(spec.at("resources.limits"))} | total
        total |= {r.resource: r for r in amounts(spec.at("resources.requests"))}
    return added(tuple(total.values()))


def has_unreadable_requests(spec: Field) -> bool:
    holders = (spec, *spec["containers"].items(), *spec["initContainers"].items())
    lists = (
        h["resources"][key] for h in holders if h["resources"] for key in ("requests", "limits")
    )
    return any(
        field.unknown or any(parse_milli(entry.data) is None for entry in field.children())
        for field in lists
    )


def host_ports(spec: Field) -> Iterator[HostPort]:
    """On the host's network, every container port is a host port."""
    sidecars = filter(_is_sidecar, spec["initContainers"].items())
    for container in (*sidecars, *spec["containers"].items()):
        for port in container["ports"].items():
            at = port["hostPort"]
            if not at.integer and spec["hostNetwork"].boolean:
                at = port["containerPort"]
            if at.integer:
                protocol, address = port["protocol"].raw or "TCP", port["hostIP"].raw or "0.0.0.0"
                yield HostPort(at, at.integer, protocol, address)


def mounts(spec: Field) -> Iterator[Mount]:
    for volume in spec["volumes"].items():
        if name := volume.at("persistentVolumeClaim.claimName"):
            yield Mount(name, name.raw)
