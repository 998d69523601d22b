"""Leads from what Terraform applies to the line that a person would edit."""

import re
from collections.abc import Callable
from functools import cache

from placement_lint.model.document import Document, Field, Syntax
from placement_lint.model.tree import Node, Span
from placement_lint.render.merging import Layered
from placement_lint.render.tracing import Found, LayeredOrigin, Site
from placement_lint.sources.file_names import is_terraform_name
from placement_lint.sources.snapshot import Snapshot

_YAML_LINE = re.compile(r"\s*(?:- |[\w./-]+:(?: |$))")


Inside = Callable[[Node | None], Node | None]
"""The YAML in a string, with each value where it was written."""


class Files:
    """The fields of the YAML files that Terraform reads, by where they start."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._index = cache(self._make_index)
        self._lines = cache(lambda path: snapshot.text(path).split("\n"))

    def _make_index(self, path: str) -> dict[tuple[int, int, bool], Field]:
        documents = () if is_terraform_name(path) else self._snapshot.documents(path)
        return {_key(field): field for document in documents for field in document.top.walk()}

    def syntax_at(self, at: Span) -> Syntax:
        """A file of Terraform's has YAML too, in its strings."""
        if not is_terraform_name(at.path) or at.path.endswith(".json"):
            return "yaml"
        line = "".join(self._lines(at.path)[at.line - 1 : at.line])
        return "yaml" if _YAML_LINE.match(line) else "hcl"

    def same_as(self, field: Field) -> Field | None:
        """The file's own field, which is how a baseline knows it, and what a fix can edit."""
        if field.node is None and field.parent is not None:
            holder = self.same_as(field.parent)
            lacks = holder is not None and holder[str(field.name)].node is None
            return holder[str(field.name)] if holder is not None and lacks else None
        found = self._index(field.span.path).get(_key(field))
        is_alike = found is not None and type(found.node) is type(field.node)
        return found if is_alike else None


def _key(field: Field) -> tuple[int, int, bool]:
    """A list's item starts where its first entry does."""
    return field.head.line, field.head.column, field.key is None


class Applied(LayeredOrigin):
    """Its documents already stand where their values were written."""

    def __init__(self, site: Site, files: Files, is_typed: bool, inside: Inside) -> None:
        super().__init__(site)
        self._files = files
        self._is_typed = is_typed
        self._inside = cache(inside)

    def document(self, root: Node) -> Document:
        return Document(root, origin=self)

    def inputs(self, document: Document) -> set[str]:
        return super().inputs(document) | {field.span.path for field in document.top.walk()}

    def find(self, field: Field) -> Found:
        syntax = "blocks" if self._is_typed else self._files.syntax_at(field.span)
        source = Document(field.document.root, template="literal", syntax=syntax)
        placed = Layered(source.top).at(field.route).source
        own = self._files.same_as(placed)
        # Where Terraform filled in a string's YAML, its lines are not those of the string.
        is_filled = own is None or own.raw != placed.raw
        if is_filled and "\n" in placed.raw.strip() and (inner := self._inside(placed.node)):
            return Found(Layered(self.document(inner).top))
        return Found(Layered(placed if own is None else own))
