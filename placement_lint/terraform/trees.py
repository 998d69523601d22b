"""Values as documents, whose every field stands where its value was written."""

from __future__ import annotations

from typing import Any

from placement_lint.model.document import Document, Field, Trace
from placement_lint.model.tree import Mapping, Node, Opaque, Scalar, Sequence, Span
from placement_lint.terraform import texts
from placement_lint.terraform.decoding import key_for, trees_in
from placement_lint.terraform.values import (
    Bool,
    Entries,
    Items,
    Null,
    Number,
    Text,
    Unknown,
    Value,
)


class _OpenEntries(dict[str, tuple[Span, Node]]):
    """The entries of a mapping that may have more: a key that is not among them is unknown."""

    def get(self, key: str, default: Any = None) -> Any:
        return self[key if key in self else texts.HOLE]


class Evaluated:
    """The `Origin` of what Terraform makes in one environment."""

    namespace = ""
    rendered = True
    partial = False

    def __init__(
        self, label: str, entry_points: tuple[str, ...], destination: str, files: set[str]
    ) -> None:
        self.label, self.entry_points, self.destination = label, entry_points, destination
        self._files = files
        self._values: dict[Node, Value] = {}

    def inputs(self, document: Document) -> set[str]:
        return self._files | {field.span.path for field in document.top.walk()}

    def trace(self, field: Field) -> Trace:
        source = Document(field.document.root).top
        for step in field.route:
            source = source[step] if isinstance(step, str) else _item(source, step)
        return Trace(source)

    def replaced(self, field: Field) -> tuple[Field, ...]:
        return ()

    def document(self, value: Value) -> Document:
        return Document(self._node(value), origin=self)

    def value(self, field: Field) -> Value | None:
        """What a field was made of. An `Unknown` says why it is."""
        return self._values.get(field.node) if field.node else None

    def documents_in(self, string: Field) -> list[Document]:
        """The YAML or JSON in a string, even one with unknown parts. Raises `ParseError`."""
        value = self.value(string)
        text = value.sketch if isinstance(value, Unknown) else value
        roots = trees_in(text) if isinstance(text, Text) else []
        return [Document(root, origin=self) for root in roots]

    def _node(self, value: Value) -> Node:
        node = self._made(value)
        self._values[node] = value
        return node

    def _made(self, value: Value) -> Node:
        match value:
            case Text():
                return Scalar(value.span, value.value, value.value, '"')
            case Bool():
                return Scalar(value.span, value.value, str(value.value).lower())
            case Number():
                amount = int(value.value) if value.value.denominator == 1 else float(value.value)
                return Scalar(value.span, amount, str(amount))
            case Null():
                return Scalar(value.span, None, "null")
            case Items():
                held = (*value.items, *filter(None, [value.rest]))
                return Sequence(value.span, list(map(self._node, held)), flow=True)
            case Entries():
                entries: dict[str, tuple[Span, Node]] = _OpenEntries() if value.rest else {}
                for name, (key, member) in value.entries.items():
                    entries[name] = (key_for(key, member.span), self._node(member))
                if value.rest:
                    entries[texts.HOLE] = (value.rest.span, self._node(value.rest))
                return Mapping(value.span, entries, flow=True)
        return Opaque(value.span)


def _item(field: Field, position: int) -> Field:
    held = field.items()
    return held[position] if position < len(held) else Field(field.document, None, field, position)
