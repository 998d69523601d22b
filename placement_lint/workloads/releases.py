"""What can be said of a Helm release whose chart was not rendered."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from placement_lint.model.document import Document
from placement_lint.model.inputs import UnrenderedRelease
from placement_lint.model.pod import Pod
from placement_lint.model.workload import FRAGMENT, RELEASE, Workload
from placement_lint.sources.tables import table
from placement_lint.workloads.fragments import key_path, usual_tolerations

_ABOVE_VALUES = re.compile(r"^spec\.(.*\.)?values(Object|Content)?\.?")


def with_releases(
    workloads: list[Workload],
    releases: Iterable[UnrenderedRelease],
    written_in: Callable[[Document], list[Workload]],
) -> list[Workload]:
    """The workloads, with the node agents of known charts, and the releases that set no field."""
    services: dict[object, str] = {}
    added = []
    for release in releases:
        fragments = [fragment for values in release.values for fragment in written_in(values)]
        service, key = _agent(release)
        own = [one for one in fragments if _ABOVE_VALUES.sub("", key_path(one.at)) == key]
        if service and own:
            services |= {fragment.at: service for fragment in own}
        elif service:
            added.append(_unset_agent(release, service, key))
        elif not fragments:
            added.append(_unset(release))
    return [
        replace(one, agent=True, node_service=services[one.at]) if one.at in services else one
        for one in workloads
    ] + added


def _agent(release: UnrenderedRelease) -> tuple[str, str]:
    """The service and the key of the chart's DaemonSet, if the values alone say where it runs."""
    row, value = table("workloads/agents")["charts"].get(release.chart), release.value
    if row is None or value is None:
        return "", ""
    key = row.get("at", "")
    route = (key,) if key else ()
    tolerations, kind = value((*route, "tolerations")), value((*route, "kind"))
    switches = (value((*route, "enabled")), value((*route, "daemonset", "enabled")))
    is_off = (
        any(switch and not switch.boolean for switch in switches)
        or ("needs" in row and not value((row["needs"],)).boolean)
        or (kind and kind.raw != "DaemonSet")
    )
    is_open = not tolerations.literal or (row.get("tolerates_all") and not tolerations.is_list)
    return "" if is_off or is_open else row["service"], key


def _unset(release: UnrenderedRelease) -> Workload:
    """Most charts give their pods no selector and no toleration."""
    title = f"Helm release {release.namespace}/{release.name}"
    pod = Pod(
        release.namespace, unknown_tolerations=frozenset(usual_tolerations(release.namespace, []))
    )
    return Workload(
        release.at, RELEASE, release.name, title, pod, whole=False, long_running=None, replicas=None
    )


def _unset_agent(release: UnrenderedRelease, service: str, key: str) -> Workload:
    plain = _unset(release)
    return replace(
        plain,
        kind=FRAGMENT,
        title=f"{key} in {plain}" if key else plain.title,
        pod=replace(plain.pod, unknown=frozenset({"labels"})),
        agent=True,
        node_service=service,
        long_running=True,
    )
