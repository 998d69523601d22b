"""Reads our own pool file, whose format `schemas/pools.schema.json` fixes."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from placement_lint.inventory import taints
from placement_lint.inventory.draft import Draft
from placement_lint.inventory.pool_file.marks import KIND, is_pool_file
from placement_lint.inventory.reading import amounts, first
from placement_lint.model.document import Document, Field
from placement_lint.model.pod import Requirement
from placement_lint.model.pool import (
    HOSTNAME,
    ZONE,
    Inventory,
    Label,
    Platform,
    PodFilter,
    Pool,
    Taint,
)
from placement_lint.model.pool_spec import Fault
from placement_lint.model.prose import quoted
from placement_lint.model.quantity import parse_milli
from placement_lint.model.tree import Mapping
from placement_lint.sources.own_files import reject, validate

VERSION = 1
ANY = "*"
LIMITS = {"notIn": "NotIn", "greaterThan": "Gt", "lessThan": "Lt"}


class Entry(NamedTuple):
    """One item of `pools`. It stands for a pool for each of its `nodes` or `variants`, if any."""

    name: str
    cluster: str
    pools: tuple[Pool, ...]


class PoolFile(NamedTuple):
    top: Field
    entries: list[Entry]

    def inventory(self, complete: bool) -> Inventory:
        """`complete` stands where the file does not say."""
        pools = tuple(pool for entry in self.entries for pool in entry.pools)
        said = self.top["complete"].boolean
        return Inventory(pools, bool(pools) and (complete if said is None else said))


def pool_file_pools(document: Document) -> Inventory | None:
    """The pools of a pool file met in a tree, which is complete only if it says so."""
    return read_pool_file(document).inventory(complete=False) if is_pool_file(document) else None


def read_pool_file(document: Document) -> PoolFile:
    """Raises `PlacementLintError` at the first mistake."""
    top = document.top
    version = top["version"]
    if version and version.integer != VERSION:
        reject(
            version,
            f"unknown pool file version {version.data!r}; this release reads version {VERSION}",
        )
    for duplicate in document.duplicates:
        reject(Field(document, duplicate.lost_value), f"the key {duplicate.key!r} is written twice")
    validate(_without_kind(top), "pools")
    entries: dict[tuple[str, str], Entry] = {}
    for written in top["pools"].items():
        name, cluster = written["name"].raw, first(written["cluster"], top["cluster"]).raw
        if (name, cluster) in entries:
            reject(written["name"], f"there is already a pool named {name!r}")
        platform = cast(Platform, first(written["platform"], top["platform"]).raw)
        entries[name, cluster] = Entry(name, cluster, tuple(_pools(written, platform, cluster)))
    return PoolFile(top, list(entries.values()))


def _without_kind(top: Field) -> Field:
    """A misspelled kind is a finding, and no reason to leave the file unread."""
    root = top.node
    if not isinstance(root, Mapping):
        return top
    entries = {key: entry for key, entry in root.entries.items() if key != "kind"}
    return Field(top.document, root.with_entries(entries))


def _pools(entry: Field, platform: Platform, cluster: str) -> Iterator[Pool]:
    name, size, nodes, variants = entry["name"], entry["size"], entry["nodes"], entry["variants"]
    if nodes and (other := first(variants, size)):
        reject(other, f"a pool that lists its nodes cannot also have {other.name!r}")
    for node in nodes.items():
        at = node["name"] or node
        draft = Draft(at, "Node", at.raw, platform, cluster, min_size=1, max_size=1)
        draft.label(HOSTNAME, at, at.raw)
        yield _pool(draft, entry, node)
    if nodes:
        return
    members = variants.items() or [variants]
    for number, variant in enumerate(members, 1):
        draft = Draft(name, "pool", name.raw, platform, cluster)
        draft.label(HOSTNAME, name, None)
        draft.resize(*((size["min"], size["max"]) if size.is_mapping else (size, size)))
        if size["max"] and draft.max_size is None:
            reject(size["max"], "the pool's max is below its min")
        if len(members) > 1:  # The pool's nodes may all be of another variant.
            draft.at, draft.name, draft.min_size = variant, f"{name.raw}#{number}", 0
        yield _pool(draft, entry, variant)


def _pool(draft: Draft, entry: Field, member: Field) -> Pool:
    if entry["zones"]:
        draft.labels[ZONE] = _label(ZONE, entry["zones"])
    draft.startup_taints = tuple(map(_taint, entry["startupTaints"].items()))
    if entry["serves"]:
        draft.serves = tuple(map(_pod_filter, entry["serves"].items()))
    for layer in (entry, member):
        _add(draft, layer)
    for key in [key for key in draft.labels if key != HOSTNAME]:
        draft.vet_label(key)
    if (kind := entry.document.top["kind"]) and kind.raw != KIND:
        message = f"This is read as a pool file, but its kind is {quoted(kind.raw)}."
        draft.faults += (Fault(kind, message, f"Write {KIND}."),)
    if entry["exact"].boolean:
        return draft.exactly()
    return draft.declared(lists_startup_taints=True, settles_labels=False)


def _add(draft: Draft, layer: Field) -> None:
    """What a pool says of all its nodes, or a member of itself."""
    for key in layer["absentLabels"].items():
        draft.labels.pop(key.raw, None)
        draft.absent_labels.add(key.raw)
    draft.labels |= {key: _label(key, value) for key, value in layer["labels"].entries().items()}
    draft.open_labels += (prefix.raw.removesuffix(ANY) for prefix in layer["openLabels"].items())
    draft.add_taints(map(_taint, layer["taints"].items()))
    draft.unknown_taints |= bool(layer["unknownTaints"].boolean)
    if layer["cordoned"].boolean:
        draft.cordon = layer["cordoned"]
    for quantity in layer["capacity"].children():
        if parse_milli(quantity.data) is None:
            reject(quantity, f"{quantity.raw!r} is not a quantity, such as 8, 500m or 32Gi")
    if capacity := amounts(layer["capacity"]):
        draft.allocatable = (draft.allocatable or {}) | capacity


def _label(key: str, written: Field) -> Label:
    if not written.is_mapping:
        return Label(written, _values(written))
    limits = tuple(
        Requirement(written[name], key, operator, _bounds(written[name]))
        for name, operator in LIMITS.items()
        if written[name]
    )
    values = _values(written["in"]) if written["in"] else None
    if values and limits:
        reject(limits[0].at, f"'in' lists every value, so {limits[0].at.name!r} cannot go with it")
    return Label(written, values, limits, bool(written["optional"].boolean))


def _values(written: Field) -> tuple[str, ...] | None:
    items = written.items() or [written]
    if any(item.raw == ANY or item.unknown for item in items):
        return None
    return tuple(dict.fromkeys(item.raw for item in items))


def _bounds(written: Field) -> tuple[str, ...]:
    return tuple(item.raw for item in written.items()) or (str(written.integer),)


def _taint(written: Field) -> Taint:
    taint = (
        taints.from_object(written)
        if written.is_mapping
        else taints.from_text(written, written.raw)
    )
    if taint is None:
        subject = repr(written.raw) if written.raw else "this"
        reject(
            written,
            f"{subject} is not a taint; write key=value:Effect or key:Effect, "
            "with NoSchedule, PreferNoSchedule or NoExecute",
        )
    return taint


def _pod_filter(written: Field) -> PodFilter:
    labels = tuple((key, value.raw) for key, value in written["labels"].entries().items())
    return PodFilter(written["namespace"].raw, labels, sure=written["namespace"].raw != ANY)
