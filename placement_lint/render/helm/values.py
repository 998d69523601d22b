"""The values that a release is given, and how they stand in for a chart that we do not have."""

import re
from dataclasses import dataclass, field, replace

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Scalar
from placement_lint.render.merging import Layered, Route, merge
from placement_lint.render.tracing import Found, LayeredOrigin, Site
from placement_lint.sources import limits
from placement_lint.sources.embedded import tops_of
from placement_lint.sources.text import Text

_STEP = re.compile(r"\[(\d{1,4})\]|((?:\\.|[^.\[\\])+)")
_ESCAPE = re.compile(r"\\(.)")
_COMMA = re.compile(r"(?<!\\),")
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_WORDS = {"true": True, "false": False, "null": None}


@dataclass
class Values:
    """Layers are added weakest first. `sources` are the fields and whole files that they are."""

    merged: Layered
    sources: list[Field] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """The layers that are asked for and could not be read."""
    is_doubted: bool = False
    """A further layer cannot be read, and the chart is rendered without it."""

    @classmethod
    def starting_at(cls, at: Field) -> "Values":
        return cls(Layered(at, {}))

    @property
    def files(self) -> list[str]:
        return [source.span.path for source in self.sources if source.parent is None]

    def add(self, layer: Field) -> None:
        """A mapping, or a string that holds one."""
        mappings = [top for top in tops_of(layer) if top.is_mapping]
        for mapping in mappings:
            self.merged = merge(self.merged, Layered(mapping))
        if mappings:
            self.sources.append(layer)

    def add_file(self, file: Text) -> None:
        documents = file.documents()
        if not (documents or file.is_blank()):
            self.missing.append(file.path)
        for document in documents:
            self.add(document.top)

    def set(self, name: str, value: Field, typed: bool = True, literal: bool = False) -> None:
        """One value, as `--set` takes it. Unless it is `literal`, `{a,b}` is a list."""
        route, node, text = route_of(name), value.node, value.raw
        if not (route and isinstance(route[0], str) and isinstance(node, Scalar)):
            return

        def scalar(text: str) -> Layered:
            text = text if literal else _ESCAPE.sub(r"\1", text)
            number = int(text) if _WHOLE_NUMBER.fullmatch(text) else text
            meaning = _WORDS.get(text.lower(), number) if typed else text
            return Layered(replace(value, node=node.with_value(meaning, text)))

        is_list = not literal and text[:1] + text[-1:] == "{}" and not value.unknown
        items = [*map(scalar, _COMMA.split(text[1:-1]))] if is_list else []
        self.merged = self.merged.put(route, Layered(value, items) if is_list else scalar(text))
        self.sources.append(value)


def route_of(name: str) -> Route:
    """A name as `--set` takes it: `tolerations[0].key`, `labels.example\\.com/pool`."""
    steps = _STEP.findall(name)[: limits.DEPTH]
    return tuple(int(index) if index else _ESCAPE.sub(r"\1", key) for index, key in steps)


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
