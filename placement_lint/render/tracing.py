"""Finds a rendered field among the layers that it was made from."""

import dataclasses
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar, NamedTuple

from placement_lint.model.document import Document, Field, Inherited, Trace
from placement_lint.model.paths import download_of
from placement_lint.model.record import record
from placement_lint.model.tree import Span
from placement_lint.render.merging import Layered
from placement_lint.sources.documents import place
from placement_lint.sources.embedded import tops_of

_IDENTIFYING_KEYS = ("name", "topologyKey")


@record
class Site:
    """Which rendering a document belongs to; see `Origin`.

    `via` names what deploys it, if anything does. `inputs` are other files with a say in all of it:
    layers of values, sources of variables, and what made its deployer. `named_at` has the field
    that names each download, by the download's folder.
    """

    label: str
    entry_points: tuple[str, ...]
    destination: str = ""
    namespace: str = ""
    via: str = ""
    inputs: frozenset[str] = frozenset()
    named_at: dict[str, Field] = dataclasses.field(default_factory=dict, compare=False)

    def naming(self, path: str, at: Field) -> "Site":
        """With `at` to stand for all that is in the download that holds the path."""
        folder = download_of(path)
        return replace(self, named_at={folder: at} | self.named_at) if folder else self

    def deploying(self, label: str, entry_point: str | None) -> "Site":
        """The site of what an object at this site deploys."""
        inner = (entry_point,) if entry_point and not download_of(entry_point) else ()
        outer = tuple(path for path in self.entry_points if path not in inner)
        full_label = f"{label} via {self.via}" if self.via not in ("", label) else label
        return replace(self, label=full_label, entry_points=outer + inner)


class Found(NamedTuple):
    """Unless `sure`, `value` is only the nearest thing that the layers hold."""

    value: Layered
    sure: bool = True


class LayeredOrigin:
    """An `Origin` for any renderer that can `find` a field among its layers."""

    rendered: ClassVar[bool] = True
    partial = False

    def __init__(self, site: Site) -> None:
        self.site = site
        self.label = site.label
        self.entry_points = site.entry_points
        self.destination = site.destination
        self.namespace = site.namespace

    def find(self, field: Field) -> Found:
        raise NotImplementedError

    def inputs(self, document: Document) -> set[str]:
        own = self.trace(document.top["kind"]).field.span.path
        return {own, *self.entry_points, *self.site.inputs}

    def in_repository(self, at: Field) -> Trace:
        """Where a field was written; for one in a download, where that is named."""
        source, passed = written(at), set[str]()
        while folder := download_of(source.field.span.path):
            named = None if folder in passed else self.site.named_at.get(folder)
            passed.add(folder)
            outer = place(Span(self.entry_points[-1], 1, 1, 1, 1)) if named is None else named
            source = Inherited(written(outer).field)
        return source

    def trace(self, field: Field) -> Trace:
        value, sure = self.find(field)
        source = self.in_repository(_amendment(value) or value.source)
        if isinstance(source, Inherited) and _is_merged_placement(value):
            parts = (part.source.parent for part in value.entries().values())
            layers = (self.in_repository(part) for part in parts if part is not None)
            source = next((own for own in layers if not isinstance(own, Inherited)), source)
        return (
            source if isinstance(source, Inherited) else Trace(source.field, sure and source.sure)
        )

    def replaced(self, field: Field) -> tuple[Field, ...]:
        value, sure = self.find(field)
        if not sure:
            return ()
        lists: list[Field] = []
        for layer in (*value.hides, value):
            # A layer that was itself rendered may have replaced others.
            if origin := layer.source.document.origin:
                lists += origin.replaced(layer.source)
            if layer is not value:
                source = self.in_repository(layer.source)
                lists += () if isinstance(source, Inherited) else (source.field,)
        return tuple(lists)


def _is_merged_placement(value: Layered) -> bool:
    name = str(value.source.name).lower()
    return isinstance(value.parts, dict) and name.endswith(("selector", "affinity"))


def _amendment(value: Layered) -> Field | None:
    """Where a patch altered one part of a toleration or a taint, which then is its source."""
    own = value.source
    if not isinstance(value.parts, dict) or own.route[-2:-1] not in (("tolerations",), ("taints",)):
        return None
    parts = (part.source for part in value.parts.values())
    return next((part for part in parts if part.document is not own.document), None)


class Copied(LayeredOrigin):
    """Documents that are deployed as they are written."""

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self._sources: dict[object, Document] = {}

    def copy(self, source: Document) -> Document:
        self._sources[source.root.span] = source
        return Document(source.root, source.duplicates, None, self, source.quotable)

    def find(self, field: Field) -> Found:
        return Found(Layered(self._sources[field.document.root.span].top).at(field.route))


def written(field: Field) -> Trace:
    """Like `Field.trace`, and also for YAML inside a string of a rendered document."""
    host = field.document.host
    if host is None:
        return field.trace()
    string, sure = outer = written(real if (real := in_its_place(host)).children() else host)
    if isinstance(outer, Inherited):
        return outer
    if string is host:
        return Trace(field)
    finds = [locate(Layered(top), field) for top in tops_of(string)]
    found = max(finds, key=lambda found: found.sure, default=Found(Layered(string), False))
    source = found.value.source
    return Trace(source.trace().field if source.document.origin else source, sure and found.sure)


def in_its_place(field: Field) -> Field:
    """What its document holds there, for a field to which a deployer gave another value."""
    return Layered(field.document.top).at(field.route).source


def stages(field: Field) -> Iterator[Field]:
    """The field, then what it was before each rendering, down to the file that wrote it."""
    yield field
    while isinstance(origin := field.document.origin, LayeredOrigin):
        yield (field := origin.find(field).value.source)


def lineage(field: Field) -> list[Field]:
    """The fields from the top of the document down to this one."""
    return [*reversed(list(field.ancestors())), field]


def locate(value: Layered, field: Field, start: int = 0) -> Found:
    """`field` within `value`, which corresponds to the field's ancestor at depth `start`."""
    sure = True
    for step in lineage(field)[start + 1 :]:
        if isinstance(step.name, int):
            if not value.items():
                return Found(value, False)
            value, matched = _item(value.items(), step, step.name)
            sure &= matched
        elif bool(step) and not value[step.name]:
            return Found(value, False)
        else:
            value = value[step.name]
    if field.children():
        return Found(value, sure)
    return Found(value, sure and agrees(field, value))


def _item(items: list[Layered], item: Field, index: int) -> Found:
    """Lists can be reordered, so an item is known by its content before its position."""
    name = item["name"].raw
    if len(named := [one for one in items if name and one["name"].source.raw == name]) == 1:
        return Found(named[0])  # Reading all of a container would tie a stored result to its image.
    candidates = items[index : index + 1] + items
    for candidate in candidates:
        if agrees(item, candidate):
            return Found(candidate)
    for key in _IDENTIFYING_KEYS:
        for candidate in candidates if item[key] else ():
            if item[key].raw == candidate[key].source.raw:
                return Found(candidate)
    return Found(candidates[0], False)


def agrees(field: Field, value: Layered) -> bool:
    """Whether `value` renders as `field`. A variable or a template may become anything."""
    if not value or not field:  # Null, an empty list and an empty mapping all mean the same.
        return not (field.raw or field.children() or value.has_content)
    if value.is_list:
        items, theirs = field.items(), value.items()
        return field.is_list and len(items) == len(theirs) and all(map(agrees, items, theirs))
    if value.is_mapping:
        # Kustomize adds its common labels to selectors.
        printed = () if field.name == "matchLabels" else field.entries()
        names = {*printed, *value.entries()} - {"$patch"}
        return field.is_mapping and all(agrees(field[name], value[name]) for name in names)
    source = value.source
    if source.unknown:
        return True
    return not field.children() and (field.raw == source.raw or field.data == source.data)
