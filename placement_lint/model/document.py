"""Documents, and `Field`: the cursor by which all other code reads them and points into them."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from placement_lint.model.record import entity
from placement_lint.model.tree import Mapping, Node, Opaque, Plain, Scalar, Sequence, Span, plain

# Go, Jinja and Terraform expressions, shell and Kustomize variables, SOPS values, references for
# vals, the marks that scripts replace, and Fleet's references to a cluster's labels.
# None but the last can be part of a valid label, taint or name.
_PLACEHOLDER = re.compile(
    r"\{\{|\{%|[%#$]\{|\$\(|\$[A-Za-z_]|^ENC\[|<[\w<][^<>]{0,200}>|^__\w+__$|^(%+|@+)\w+\1$"
    r"|^ref\+\w+://|^global\.fleet\.clusterLabels\."
)


def is_literal(text: str) -> bool:
    """Whether the text reaches the cluster as it stands."""
    return text.isalnum() or not _PLACEHOLDER.search(text)


def _word(node: Node, key: str) -> str:
    """A mapping's string, read without making fields: all code asks every document for its kind."""
    _, value = node.entries.get(key, (None, None)) if type(node) is Mapping else (None, None)
    return value.text if type(value) is Scalar and type(value.value) is str else ""


class Trace(NamedTuple):
    """Where a field was written. Unless `sure`, this is only the nearest certain place."""

    field: Field
    sure: bool = True


class Inherited(Trace):
    """The field came with a remote chart or base. `field` is where the repository names that."""


class Origin(Protocol):
    """How a document that is in no file was made: by rendering, or by merging layers of values."""

    @property
    def label(self) -> str:
        """The overlay or environment as findings name it, such as `apps/web/overlays/prod`."""

    @property
    def entry_points(self) -> tuple[str, ...]:
        """The files that choose this rendering, at least one, outermost first."""

    @property
    def destination(self) -> str:
        """The cluster that the deploying object names, or the empty string."""

    @property
    def namespace(self) -> str:
        """The namespace of objects that name none, or the empty string."""

    @property
    def rendered(self) -> bool:
        """True for what would be applied, False for merged values of a chart we do not have."""

    @property
    def partial(self) -> bool:
        """Whether one of its layers could not be read."""

    def inputs(self, document: Document) -> set[str]:
        """The files that had a say in one of its documents, whether or not a field shows it."""

    def trace(self, field: Field) -> Trace:
        """The place in the repository that set `field`, or where one would add it."""

    def replaced(self, field: Field) -> tuple[Field, ...]:
        """The values of weaker layers that `field` replaced whole, weakest first."""


class BesideRendering(ABC):
    """The origin of values whose chart was rendered. Only some of their fragments still count."""

    @abstractmethod
    def is_for_later(self, fields: list[Field], is_spawned: bool) -> bool:
        """Whether they are for a pod that no rendered object describes."""


Syntax = Literal["yaml", "hcl", "blocks"]
"""How a document's author writes it: as YAML, as HCL's objects, or as a typed resource's blocks."""


class Duplicate(NamedTuple):
    """A key written twice in one mapping. kubectl keeps the last in silence."""

    key: str
    mapping: Mapping
    lost_key: Span
    lost_value: Node


@entity
class Document:
    """One YAML document, or one item of a `List`.

    `host` is the string that holds it, for YAML inside YAML. A document that is not `quotable`
    comes from a file with secrets, whose lines no report may show. One from a `template` is its
    literal part, and may assume that one branch is taken.
    """

    root: Node
    duplicates: tuple[Duplicate, ...] = ()
    host: Field | None = None
    origin: Origin | None = None
    quotable: bool = True
    template: Literal["", "literal", "branch"] = ""
    syntax: Syntax = "yaml"
    presumed: bool = False
    """A layer that could not be read is taken to leave it as it is."""

    @property
    def path(self) -> str:
        return self.root.span.path

    @property
    def outermost(self) -> Document:
        """The document of the file, for one inside a string; else this one."""
        return self if self.host is None else self.host.document.outermost

    @property
    def home(self) -> str:
        """The file that deploys the document: its own, unless it was rendered."""
        origin = self.outermost.origin
        return origin.entry_points[-1] if origin else self.path

    @property
    def is_partial(self) -> bool:
        """Whether something that could not be read may add to it."""
        origin = self.outermost.origin
        return origin is not None and origin.partial

    @property
    def top(self) -> Field:
        return Field(self, self.root)

    @property
    def kind(self) -> str:
        return _word(self.root, "kind")

    @property
    def group(self) -> str:
        """The API group: `apps` for `apps/v1`, empty for `v1`."""
        return _word(self.root, "apiVersion").rpartition("/")[0]

    @property
    def name(self) -> str:
        metadata = self.top["metadata"]
        return metadata["name"].raw or metadata["generateName"].raw

    @property
    def namespace(self) -> str:
        written = self.top["metadata"]["namespace"].raw
        return written or (self.origin.namespace if self.origin else "")


@dataclass(slots=True, eq=False, repr=False)
class Field:
    """A place in a document, which may hold nothing.

    No accessor fails on a wrong type: it gives an absent field, an empty list or None. A field is
    true when it holds something other than null.
    """

    document: Document
    node: Node | None
    parent: Field | None = None
    name: str | int = ""
    key: Span | None = None

    def __repr__(self) -> str:
        return f"Field({self.span.path}:{self.span.line} {self.dotted})"

    def __bool__(self) -> bool:
        node = self.node
        return node is not None and not (type(node) is Scalar and node.is_null)

    def __getitem__(self, name: str) -> Field:
        node = self.node
        if type(node) is Mapping:
            if entry := node.entries.get(name):
                return Field(self.document, entry[1], self, name, entry[0])
            return Field(self.document, node.rest, self, name)
        return Field(self.document, node if type(node) is Opaque else None, self, name)

    def __iter__(self) -> Iterator[Any]:
        """As in Python: the keys of a mapping, or the items of a list, each a `Field`."""
        return iter(self.entries() or self.items())

    def __contains__(self, word: object) -> bool:
        """Whether a mapping has that key, even if blank, or a list has that word."""
        return word in self.entries() or word in self.strings

    def at(self, dotted: str) -> Field:
        """The field down a route of keys, such as `spec.template.spec`."""
        field = self
        for name in dotted.split("."):
            field = field[name]
        return field

    def items(self) -> list[Field]:
        """The items of a list."""
        if type(self.node) is not Sequence:
            return []
        return [Field(self.document, node, self, i) for i, node in enumerate(self.node.items)]

    def entries(self) -> dict[str, Field]:
        """The entries of a mapping."""
        if type(self.node) is not Mapping:
            return {}
        return {
            name: Field(self.document, node, self, name, key)
            for name, (key, node) in self.node.entries.items()
        }

    def children(self) -> list[Field]:
        return self.items() or list(self.entries().values())

    def walk(self) -> Iterator[Field]:
        """This field and all below it, in the order written."""
        pending = [self]
        while pending:
            field = pending.pop()
            yield field
            pending += reversed(field.children())

    def ancestors(self) -> Iterator[Field]:
        """The fields that hold this one, nearest first."""
        field = self.parent
        while field is not None:
            yield field
            field = field.parent

    @property
    def is_mapping(self) -> bool:
        return type(self.node) is Mapping

    @property
    def is_list(self) -> bool:
        return type(self.node) is Sequence

    @property
    def unknown(self) -> bool:
        """Whether a template, a variable, a tag or encryption hides this value."""
        node = self.node
        return type(node) is Opaque or (type(node) is Scalar and not is_literal(node.text))

    @property
    def literal(self) -> bool:
        """Whether every key and value at and below this field is known."""
        return all(not field.unknown and is_literal(str(field.name)) for field in self.walk())

    @property
    def raw(self) -> str:
        """A scalar's characters, whatever they mean; empty for null and anything else."""
        node = self.node
        return node.text if type(node) is Scalar and node.value is not None else ""

    @property
    def text(self) -> str | None:
        """The value, if it is a literal string."""
        node = self.node
        if type(node) is Scalar and type(node.value) is str and is_literal(node.value):
            return node.value
        return None

    @property
    def strings(self) -> tuple[str, ...]:
        """The characters of each item of a list."""
        return tuple(item.raw for item in self.items())

    @property
    def integer(self) -> int | None:
        """The value, if it is a whole number. kubectl sends `1.0` as `1`."""
        value = self.node.value if type(self.node) is Scalar else None
        if type(value) is int or (type(value) is float and value.is_integer()):
            return int(value)
        return None

    @property
    def boolean(self) -> bool | None:
        value = self.node.value if type(self.node) is Scalar else None
        return value if type(value) is bool else None

    @property
    def data(self) -> Plain:
        return plain(self.node)

    @property
    def route(self) -> tuple[str | int, ...]:
        """The keys and indices that lead here from the top of the document."""
        steps = [field.name for field in (self, *self.ancestors()) if field.parent is not None]
        return tuple(reversed(steps))

    @property
    def dotted(self) -> str:
        """The route as people write it: `spec.tolerations[0].key`."""
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.route)
        return "".join(steps).removeprefix(".")

    @property
    def span(self) -> Span:
        """The entry, from its key through its value. An absent field is at its parent's key."""
        if self.node is None:
            return (self.document.top if self.parent is None else self.parent).head
        value = self.node.span
        if self.key is None:
            return value
        if value < self.key or not self:  # An alias, whose anchor stands earlier; or a blank.
            return self.key
        return Span(*self.key[:3], *value[3:])

    @property
    def head(self) -> Span:
        """The key alone; for a mapping that has none, its first key."""
        if self.key is not None:
            return self.key
        if type(self.node) is Mapping and self.node.entries:
            return next(iter(self.node.entries.values()))[0]
        return self.span

    def trace(self) -> Trace:
        """The place in the repository that a person would edit to change this field."""
        document = self.document
        if document.origin is not None:
            return document.origin.trace(self)
        if document.host is not None and document.outermost.origin is not None:
            return Trace(document.host.trace().field, sure=False)
        return Trace(self)
