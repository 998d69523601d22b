"""What a pod's containers and volumes ask of a node."""

from collections.abc import Iterator
from dataclasses import replace

from placement_lint.model.document import Field
from placement_lint.model.pod import HostPort, Mount, Request, Resources, Role
from placement_lint.model.quantity import parse_milli
from placement_lint.model.version import Version
from placement_lint.scheduling import versions
from placement_lint.scheduling.resources import Requests, total


def amounts(mapping: Field) -> Requests:
    """The quantities of a resource list that can be read."""
    parsed = ((name, entry, parse_milli(entry.data)) for name, entry in mapping.entries().items())
    return tuple(Request(entry, name, milli) for name, entry, milli in parsed if milli is not None)


def stated(resources: Field, role: Role = "container") -> Resources:
    """A limit with no request counts as the request."""
    if not resources:
        return Resources(resources, role, ())
    written, limits = resources["requests"].entries(), amounts(resources["limits"])
    implied = (limit for limit in limits if limit.resource not in written)
    return Resources(resources, role, (*amounts(resources["requests"]), *implied), limits)


def _is_sidecar(container: Field) -> bool:
    return container["restartPolicy"].text == "Always"


def resources(spec: Field, version: Version, live: bool = False) -> tuple[Resources, ...]:
    """A `live` pod shows the overhead that admission has added."""
    parts = [stated(item["resources"]) for item in spec["containers"].items()]
    for item in spec["initContainers"].items():
        keeps_running = _is_sidecar(item) and version >= versions.SIDECARS
        parts.append(stated(item["resources"], "sidecar" if keeps_running else "init"))
    if spec["resources"].entries() and version >= versions.POD_RESOURCES:
        # The pod's limit stands in for its request only where no container asks.
        own, asked = stated(spec["resources"], "pod"), {r.resource for r in total(parts)}
        kept = (r for r in own.requests if r.resource not in asked or r.at.route[-2] == "requests")
        parts.append(replace(own, requests=tuple(kept)))
    if live and spec["overhead"]:
        parts.append(Resources(spec["overhead"], "overhead", amounts(spec["overhead"])))
    return tuple(parts)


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
