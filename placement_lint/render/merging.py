"""Values built from several layers, in which every part remembers the layer that wrote it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from placement_lint.model import tree
from placement_lint.model.document import Field
from placement_lint.model.record import entity

Route = tuple[str | int, ...]


@entity
class Layered:
    """`parts` are its entries or items, where they are no longer just those of `source`.

    A value that a layer deleted stays as a false one, so that it can still tell what it `hides`.
    """

    source: Field
    parts: dict[str, Layered] | list[Layered] | None = None
    hides: tuple[Layered, ...] = ()
    deleted: bool = False

    def __bool__(self) -> bool:
        return not self.deleted and (self.parts is not None or bool(self.source))

    @property
    def is_mapping(self) -> bool:
        return bool(self) and (
            self.source.is_mapping if self.parts is None else isinstance(self.parts, dict)
        )

    @property
    def is_list(self) -> bool:
        return bool(self) and (
            self.source.is_list if self.parts is None else isinstance(self.parts, list)
        )

    @property
    def has_content(self) -> bool:
        if self.is_list or self.is_mapping:
            return any(self.items()) or any(self.entries().values())
        return bool(self) and bool(self.source.raw)

    def entries(self) -> dict[str, Layered]:
        if isinstance(self.parts, dict):
            return dict(self.parts)
        entries = self.source.entries() if self.is_mapping else {}
        return {name: Layered(field) for name, field in entries.items()}

    def items(self) -> list[Layered]:
        if isinstance(self.parts, list):
            return list(self.parts)
        return [Layered(item) for item in self.source.items()] if self.is_list else []

    def __getitem__(self, name: str) -> Layered:
        own = self.parts.get(name) if isinstance(self.parts, dict) else None
        entry = Layered(self.source[name]) if own is None else own
        hidden = tuple(filter(None, (weaker[name] for weaker in self.hides)))
        return replace(entry, hides=hidden + entry.hides) if hidden else entry

    def at(self, route: Route) -> Layered:
        value = self
        for step in route:
            items = value.items()[step : step + 1] if isinstance(step, int) else []
            value = items[0] if items else value[str(step)]
        return value

    def walk(self, route: Route = ()) -> Iterator[tuple[Route, Layered]]:
        """Every value below this one, with its route."""
        steps: Iterable[tuple[str | int, Layered]]
        steps = enumerate(self.items()) if self.is_list else self.entries().items()
        for step, value in steps:
            yield (*route, step), value
            yield from value.walk((*route, step))

    def node(self, keep_nulls: bool = False) -> tree.Node:
        """The merged value as a tree, whose spans are those of the layers."""
        source = self.source
        if self.is_list:
            return tree.Sequence(source.span, [item._part(keep_nulls) for item in self.items()])
        if self.is_mapping:
            entries = {
                name: (entry.source.head, entry._part(keep_nulls))
                for name, entry in self.entries().items()
                if entry or keep_nulls
            }
            return tree.Mapping(source.span, entries)
        return source.node if self and source.node else tree.Scalar(source.span, None, "null")

    def _part(self, keep_nulls: bool) -> tree.Node:
        """What one layer wrote whole needs no copy."""
        node = self.source.node
        if node and self.parts is None and not self.deleted and _is_whole(node):
            return node
        return self.node(keep_nulls)

    def replaced_by(self, stronger: Layered) -> Layered:
        weaker = (replace(self, hides=()),) if self else ()
        return replace(stronger, hides=self.hides + weaker + stronger.hides)

    def put(self, route: Route, value: Layered) -> Layered:
        """With `value` in place of what is at `route`. Missing parents are created."""
        if not route:
            return self.replaced_by(value)
        step, rest = route[0], route[1:]
        source = self.source if self.entries() or self.items() else value.source
        if isinstance(step, int):
            items = self.items()
            items += [Layered(value.source, deleted=True)] * (step + 1 - len(items))
            items[step] = items[step].put(rest, value)
            return Layered(source, items, self.hides)
        entries = self.entries()
        entries[step] = entries.get(step, Layered(source, deleted=True)).put(rest, value)
        return Layered(source, entries, self.hides)


def _is_whole(node: tree.Node) -> bool:
    """Whether it has no null, no anchor and no unknown keys, all of which merging drops."""
    if type(node) is tree.Mapping:
        values = (value for _, value in node.entries.values())
        return not (node.shared or node.rest) and all(map(_is_whole, values))
    if type(node) is tree.Sequence:
        return not node.shared and all(map(_is_whole, node.items))
    return type(node) is not tree.Scalar or not node.is_null


def merge(
    weaker: Layered, stronger: Layered, list_keys: Mapping[str, str] | None = None
) -> Layered:
    """Mappings merge, null deletes, and all else is replaced whole, as in Helm.

    With `list_keys` it is a strategic merge patch: it obeys `$patch`, and the lists named there
    merge item by item, on the given key.
    """
    directive = stronger["$patch"].source.raw if list_keys is not None else ""
    if directive == "delete":
        return weaker.replaced_by(replace(stronger, deleted=True))
    key = (list_keys or {}).get(str(stronger.source.name))
    if key and list_keys and weaker.is_list and stronger.is_list:
        return _merge_items(weaker, stronger, key, list_keys)
    if directive == "replace" or not (weaker.is_mapping and stronger.is_mapping):
        return weaker.replaced_by(stronger)
    before = weaker.entries()
    after = before | {
        name: merge(before[name], entry, list_keys) if name in before else entry
        for name, entry in stronger.entries().items()
    }
    # A mapping stays where it was first written for as long as any of it does. Thus overlays that
    # only pass through a base's pod spec all lead back to that base.
    remains = any(after[name].source is entry.source for name, entry in before.items())
    return Layered(weaker.source if remains or not after else stronger.source, after, weaker.hides)


def _merge_items(
    weaker: Layered, stronger: Layered, key: str, list_keys: Mapping[str, str]
) -> Layered:
    written = [item for item in stronger.items() if item[key]]
    if any(item["$patch"].source.raw == "replace" for item in stronger.items()):
        return weaker.replaced_by(Layered(stronger.source, written))
    rest = {item[key].source.raw: item for item in weaker.items()}
    for index, item in enumerate(written):
        if before := rest.pop(item[key].source.raw, None):
            written[index] = merge(before, item, list_keys)
    source = weaker.source if rest else stronger.source
    return Layered(source, [*filter(None, written), *rest.values()], weaker.hides)
