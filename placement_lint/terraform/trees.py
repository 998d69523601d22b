"""Values as documents, whose every field stands where its value was written."""

from __future__ import annotations

from placement_lint.model.document import Document, Field, Trace
from placement_lint.model.tree import Mapping, Node, Opaque, Scalar, Sequence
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
        """As a template's, so that no fix is applied: one value may serve many places."""
        source = Document(field.document.root, template="literal").top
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
        roots = trees_in(text, self._values) if isinstance(text, Text) else []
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
                mapping = Mapping(value.span, {}, flow=True)
                for name, (key, member) in value.entries.items():
                    mapping.entries[name] = (key_for(key, member.span), self._node(member))
                if value.rest:
                    mapping.open(value.rest.span)
                if mapping.rest and value.rest:
                    self._values[mapping.rest] = value.rest
                return mapping
        return Opaque(value.span)


def _item(field: Field, position: int) -> Field:
    held = field.items()
    return held[position] if position < len(held) else Field(field.document, None, field, position)
