"""The values that a release is given, and how they stand in for a chart that we do not have."""

import re
from dataclasses import dataclass, field, replace

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Scalar
from placement_lint.render.merging import Layered, Route, merge
from placement_lint.render.tracing import Found, LayeredOrigin, Site
from placement_lint.sources import limits
from placement_lint.sources.documents import embedded_documents

_STEP = re.compile(r"\[(\d{1,4})\]|((?:\\.|[^.\[\\])+)")
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_WORDS = {"true": True, "false": False, "null": None}


@dataclass
class Values:
    """Layers are added weakest first. `sources` are the fields and whole files that they are."""

    merged: Layered
    sources: list[Field] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """The layers that are asked for and could not be read."""

    @classmethod
    def starting_at(cls, at: Field) -> "Values":
        return cls(Layered(at, {}))

    @property
    def files(self) -> list[str]:
        return [source.span.path for source in self.sources if source.parent is None]

    def add(self, layer: Field) -> None:
        """A mapping, or a string that holds one."""
        tops = [document.top for document in embedded_documents(layer)] if layer.raw else [layer]
        mappings = [top for top in tops if top.is_mapping]
        for mapping in mappings:
            self.merged = merge(self.merged, Layered(mapping))
        if mappings:
            self.sources.append(layer)

    def add_file(self, path: str, documents: list[Document], text: str) -> None:
        has_content = any(line.strip(" -\r")[:1] not in "#" for line in text.split("\n"))
        if has_content and not documents:
            self.missing.append(path)
        for document in documents:
            self.add(document.top)

    def set(self, name: str, value: Field, typed: bool = True) -> None:
        """One value, as `--set` takes it: `tolerations[0].key`, `labels.example\\.com/pool`."""
        route: Route = tuple(
            int(index) if index else re.sub(r"\\(.)", r"\1", key)
            for index, key in _STEP.findall(name)[: limits.DEPTH]
        )
        if route and isinstance(route[0], str) and isinstance(value.node, Scalar):
            text = value.raw
            number = int(text) if _WHOLE_NUMBER.fullmatch(text) else text
            meaning = _WORDS.get(text.lower(), number) if typed else text
            typed_value = replace(value, node=replace(value.node, value=meaning))
            self.merged = self.merged.put(route, Layered(typed_value))
            self.sources.append(value)


class MergedValues(LayeredOrigin):
    rendered = False

    def __init__(self, site: Site, values: Layered, partial: bool) -> None:
        super().__init__(site)
        self.partial = partial
        self._values = values

    def document(self) -> Document:
        return Document(self._values.node(), origin=self)

    def find(self, field: Field) -> Found:
        return Found(self._values.at(field.route))
