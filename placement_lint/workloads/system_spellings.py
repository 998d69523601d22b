"""Pods that a hub, a CI system or an operator makes later, by a table of their spellings."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from placement_lint.model.document import Field
from placement_lint.model.pod import EFFECTS, Pod, Request, Toleration
from placement_lint.model.quantity import parse_milli
from placement_lint.model.record import record
from placement_lint.model.workload import Workload
from placement_lint.scheduling.resources import added
from placement_lint.sources.tables import table
from placement_lint.workloads.constraints import selector_string
from placement_lint.workloads.containers import amounts
from placement_lint.workloads.sizes import with_requests

_MEBIBYTE = 2**20 * 1000
_SIZE = {
    "binary": re.compile(r"([0-9.]+)([KMGT])"),
    "jvm": re.compile(r"([0-9]+)([kmgt]?)b?", re.I),
}


@record
class Spelling:
    """A row of the table, which explains the fields."""

    where: str
    cpu: Sequence[str] = ()
    memory: Sequence[str] = ()
    units: str = ""
    overhead: tuple[str, float] | None = None
    devices: Sequence[str] = ()
    fields_in: Sequence[str] = ()
    inherits: bool = False
    tolerates: Sequence[str] = ()
    selector: str = ""
    tolerations: str = ""
    merges: Sequence[str] = ()


@cache
def _spellings() -> list[Spelling]:
    return [Spelling(**row) for row in table("workloads/system_spellings")["pods"]]


@cache
def telling_keys() -> frozenset[str]:
    """A mapping with none of these keys, and no placement field, describes no such pod."""
    routes = (r for s in _spellings() for r in (*s.cpu, *s.memory, *s.devices, *s.fields_in))
    return frozenset(key for route in routes for key in route.partition(".")[0].split("|"))


def spelling_at(place: str) -> Spelling | None:
    return next((one for one in _spellings() if re.search(one.where, place, re.I)), None)


def with_spawned(
    fragments: list[Workload],
    described: list[tuple[Field, Spelling]],
    bare: Callable[[Field], Workload],
) -> list[Workload]:
    """The fragments, with what each described pod asks for. Outer pods come before inner ones.

    A pod that has no placement field is made a fragment if it says anything else.
    """
    by_place: dict[object, list[Workload]] = {}
    for fragment in fragments:
        by_place.setdefault(_place(fragment.at), []).append(fragment)
    for at, spelling in described:
        holders = (at, *map(at.at, spelling.fields_in))
        groups = [group for holder in holders if (group := by_place.get(_place(holder)))]
        around = [] if not spelling.inherits else _around(at, by_place)
        around += [group[0] for group in groups if len(groups) > 1]
        merged = [f for f in fragments if f.document.host and _is_merged(f, at, spelling)]
        for group in groups:
            group[0] = _completed(group[0], at, spelling, around, merged)
        if not groups:
            made = _completed(bare(at), at, spelling, around, merged)
            if made.pod.requests or any(d.at.parent is at for d in made.pod.node_selector):
                by_place[_place(at)] = [made]
    return [fragment for group in by_place.values() for fragment in group]


def _place(at: Field) -> object:
    return at.document, at.route


def _around(at: Field, by_place: dict[object, list[Workload]]) -> list[Workload]:
    """Nearest first: the fragments that hold it, and those of its own key beside them."""
    places = (field for above in at.ancestors() for field in (above[str(at.name)], above))
    return [by_place[p][0] for p in map(_place, places) if p in by_place and p != _place(at)]


def _is_merged(fragment: Workload, at: Field, spelling: Spelling) -> bool:
    host = fragment.document.host
    return host is not None and any(host.node is at[key].node for key in spelling.merges)


def _completed(
    fragment: Workload,
    at: Field,
    spelling: Spelling,
    around: list[Workload],
    merged: list[Workload],
) -> Workload:
    pod = fragment.pod
    if spelling.selector and at[spelling.selector].text:
        unknown = pod.unknown - {"nodeSelector"}
        pod = replace(pod, node_selector=selector_string(at[spelling.selector]), unknown=unknown)
    if spelling.tolerations:
        pod = _with_tolerations(pod, at[spelling.tolerations])
    demands = [d for other in (*reversed(around), fragment) for d in other.pod.node_selector]
    keys = set(spelling.tolerates)
    for other in (*around, *merged):
        keys.update(other.pod.unknown_tolerations, (t.key for t in other.pod.tolerations))
    if not merged and any(map(_may_bring_tolerations, map(at.at, spelling.merges))):
        keys.add("")
    pod = replace(
        pod,
        node_selector=tuple({d.key: d for d in (*demands, *pod.node_selector)}.values()),
        unknown_tolerations=pod.unknown_tolerations | keys,
    )
    requests = {r.resource: r for r in (*pod.requests, *_requests(at, spelling))}
    pod = with_requests(pod, at, added(tuple(requests.values())))
    return replace(fragment, pod=pod, agent=False, replicas=None, replicas_at=None)


def _may_bring_tolerations(at: Field) -> bool:
    """Anything but YAML in which the word does not occur."""
    return bool(at.unknown or at.data) and ("\n" not in at.raw or "toleration" in at.raw)


def _with_tolerations(pod: Pod, written: Field) -> Pod:
    """Mirrors GitLab Runner's `GetNodeTolerations`."""
    entries = written.entries()
    if not written.is_mapping or not written.literal:
        return pod
    tolerations = []
    for name, effect in entries.items():
        key, equals, value = name.partition("=")
        if effect.raw not in ("", *EFFECTS):
            return pod
        tolerations.append(
            Toleration(effect, key, "Equal" if equals else "Exists", value, effect.raw)
        )
    return replace(pod, tolerations=tuple(tolerations), unknown_tolerations=frozenset())


def _requests(at: Field, spelling: Spelling) -> tuple[Request, ...]:
    cpu = [r for route in spelling.cpu for r in _amounts(at, route, "cpu")]
    memory = [r for route in spelling.memory for r in _amounts(at, route, "memory", spelling.units)]
    if spelling.overhead and memory:
        route, share = spelling.overhead
        least = replace(memory[0], milli=int(memory[0].milli * share) // _MEBIBYTE * _MEBIBYTE)
        memory += _amounts(at, route, "memory", spelling.units) if at[route] else [least]
    devices = {r.resource: r for route in spelling.devices for r in _devices(at.at(route))}
    return added(tuple(cpu), tuple(memory), tuple(devices.values()))


def _amounts(at: Field, route: str, resource: str, units: str = "") -> Iterator[Request]:
    items, every, alternatives = route.rpartition(".*.")
    for holder in at.at(items).items() if every else [at]:
        field = next(filter(None, map(holder.at, alternatives.split("|"))), None)
        if field and (milli := _milli(field, units)):
            yield Request(field, resource, milli)


def _milli(field: Field, units: str) -> int | None:
    size = _SIZE[units].fullmatch(field.raw) if units else None
    return parse_milli(f"{size[1]}{size[2].upper() or 'M'}i" if size else field.data)


def _devices(at: Field) -> tuple[Request, ...]:
    name, milli = at["name"].text, parse_milli(at["quantity"].data)
    return (Request(at["quantity"], name, milli),) if name and milli else amounts(at)
