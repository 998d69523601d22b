"""Fields and documents that a deployer makes out of others. They lead back to what was written."""

import json
from collections.abc import Callable, Iterable, Mapping

from placement_lint.model import tree
from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Node, Scalar
from placement_lint.render.job import Job, Output, Reader
from placement_lint.render.merging import Layered
from placement_lint.render.runner import Runner
from placement_lint.render.tracing import Found, LayeredOrigin, Site, in_its_place


def _holding(field: Field, node: Node) -> Field:
    return Field(field.document, node, field.parent, field.name, field.key)


def with_value(field: Field, value: str | int | bool | None) -> Field:
    return _holding(field, Scalar(field.span, value, str(value)))


def with_items(field: Field, items: Iterable[Field]) -> Field:
    return _holding(field, tree.Sequence(field.span, [i.node for i in items if i.node]))


def with_entries(field: Field, entries: Mapping[str, Field]) -> Field:
    nodes = {name: (entry.head, entry.node) for name, entry in entries.items() if entry.node}
    return _holding(field, tree.Mapping(field.node.span if field.node else field.span, nodes))


def as_string(field: Field) -> Field:
    """A mapping or a list as a string that holds it, which is how Kustomize takes a patch."""
    return with_value(field, json.dumps(field.data)) if field.children() else field


def filled(field: Field, fill: Callable[[Field], Field]) -> Field:
    """With `fill` applied to each string that has a template mark, keys included."""
    if not _has_mark(field.node):
        return field
    if field.is_list:
        return with_items(field, (filled(item, fill) for item in field.items()))
    if not field.is_mapping:
        return fill(field)
    entries = {
        fill(with_value(entry, name)).raw if "{{" in name else name: filled(entry, fill)
        for name, entry in field.entries().items()
    }
    return with_entries(field, entries)


def _has_mark(node: Node | None) -> bool:
    if type(node) is tree.Mapping:
        return any("{{" in key or _has_mark(value) for key, (_, value) in node.entries.items())
    if type(node) is tree.Sequence:
        return any(map(_has_mark, node.items))
    return type(node) is Scalar and node.value is not None and "{{" in node.text


class Assembled(LayeredOrigin):
    """`taken_from` has the strings that were written elsewhere than in `value`."""

    def __init__(self, site: Site, value: Layered, taken_from: Mapping[Node, Field] = {}) -> None:
        super().__init__(site)
        self._value = value
        self._taken_from = taken_from
        self.document = Document(value.node(), origin=self)

    def sources(self, field: Field) -> list[Field]:
        """The fields that one of ours was made of."""
        value = self._value.at(field.route)
        if value.parts is None:
            return [value.source]
        return [source for child in field.children() for source in self.sources(child)]

    def find(self, field: Field) -> Found:
        source = self._value.at(field.route).source
        while source.node and source.node in self._taken_from:
            source = self._taken_from[source.node]
        return Found(Layered(in_its_place(source)))


class Given(Job):
    """An object that the deployer itself makes."""

    files = frozenset()

    def __init__(self, site: Site, value: Layered) -> None:
        self.site = site
        self.entry = site.entry_points[-1]
        self._document = Assembled(site, value).document

    def start(self, runner: Runner, reader: Reader) -> Callable[[], Output]:
        return lambda: Output([self._document])
