"""What can be said of a Helm release whose chart was not rendered."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from placement_lint.model.document import Document
from placement_lint.model.inputs import UnrenderedRelease
from placement_lint.model.pod import Pod
from placement_lint.model.workload import FRAGMENT, RELEASE, Workload
from placement_lint.sources.tables import table
from placement_lint.workloads.agents import device_of
from placement_lint.workloads.fragments import key_path, usual_tolerations

_Row = dict[str, Any]
_ABOVE_VALUES = re.compile(r"^spec\.(.*\.)?values(Object|Content)?\.?")


def with_releases(
    workloads: list[Workload],
    releases: Iterable[UnrenderedRelease],
    written_in: Callable[[Document], list[Workload]],
) -> list[Workload]:
    """The workloads, with the node agents of known charts, and the releases that set no field."""
    rows: dict[object, _Row] = {}
    added = []
    for release in releases:
        fragments = [fragment for values in release.values for fragment in written_in(values)]
        if row := _agent(release):
            key = row.get("at", "")
            own = [one for one in fragments if _ABOVE_VALUES.sub("", key_path(one.at)) == key]
            rows |= {fragment.at: row for fragment in own}
            added += [] if own else [_serving(_unset_agent(release, key), row)]
        elif not fragments:
            added.append(_unset(release))
    return [_serving(one, rows[one.at]) if one.at in rows else one for one in workloads] + added


def _agent(release: UnrenderedRelease) -> _Row | None:
    """The row for the chart's DaemonSet, if the values alone say where it runs."""
    row: _Row | None = table("workloads/agents")["charts"].get(release.chart)
    if row is None or (value := release.value) is None:
        return None
    route = (row["at"],) if "at" in row else ()
    tolerations, kind = value((*route, "tolerations")), value((*route, "kind"))
    switches = (value((*route, "enabled")), value((*route, "daemonset", "enabled")))
    is_off = (
        any(switch and not switch.boolean for switch in switches)
        or any(value((key,)).data != needed for key, needed in row.get("needs", {}).items())
        or (kind and kind.raw != "DaemonSet")
    )
    is_open = not tolerations.literal or (row.get("tolerates_all") and not tolerations.is_list)
    return None if is_off or is_open else row


def _serving(workload: Workload, row: _Row) -> Workload:
    pod, service = workload.pod, row["service"]
    if not workload.written("tolerations").is_list:
        keys = pod.unknown_tolerations.union(row.get("tolerates", ()))
        pod = replace(pod, unknown_tolerations=keys)
    return replace(workload, pod=pod, agent=True, node_service=service, device=device_of(service))


def _unset(release: UnrenderedRelease) -> Workload:
    """Most charts give their pods no selector and no toleration."""
    title = f"Helm release {release.namespace}/{release.name}"
    pod = Pod(
        release.namespace, unknown_tolerations=frozenset(usual_tolerations(release.namespace, []))
    )
    return Workload(
        release.at, RELEASE, release.name, title, pod, whole=False, long_running=None, replicas=None
    )


def _unset_agent(release: UnrenderedRelease, key: str) -> Workload:
    plain = _unset(release)
    return replace(
        plain,
        kind=FRAGMENT,
        title=f"{key} in {plain}" if key else plain.title,
        pod=replace(plain.pod, unknown=frozenset({"labels"})),
        long_running=True,
    )
