"""A template's output as documents, whose fields lead back to the template or to its data."""

from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate
from typing import Any

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Scalar, Span
from placement_lint.render.deployers.templating.execution import Execution, Piece
from placement_lint.render.deployers.templating.syntax import TemplateError
from placement_lint.render.merging import Layered
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.tracing import Found, LayeredOrigin, Site, written
from placement_lint.sources.documents import place, read_documents


def start_of(path: str) -> Field:
    return place(Span(path, 1, 1, 1, 1))


def block(path: str, text: str, first_line: int = 1) -> Field:
    """Lines of a file, as a template."""
    span = Span(path, first_line - 1, 1, first_line + text.count("\n"), 1)
    return Document(Scalar(span, text, text, "|")).top


def text_of(template: Field, data: Any, execution: Execution) -> str:
    """Raises `NotRenderedError`."""
    try:
        return execution.text(template.raw, data) if "{{" in template.raw else template.raw
    except TemplateError as error:
        raise _refusal(template, error) from None


def documents_of(template: Field, data: Any, execution: Execution) -> list[Document]:
    """Raises `NotRenderedError`."""
    try:
        pieces = execution.run(template.raw, data)
    except TemplateError as error:
        raise _refusal(template, error) from None
    path = written(template).field.span.path
    contents = read_documents("".join(piece.text for piece in pieces), path)
    for problem in contents.errors:
        reason = f"a template whose output is not YAML ({problem.problem})"
        raise NotRenderedError("template", reason, _place(template, 0))
    origin = _Printed(template, pieces, path)
    return [replace(document, origin=origin) for document in contents.documents]


def _refusal(template: Field, error: TemplateError) -> NotRenderedError:
    at = _place(template, error.offset or 0)
    return NotRenderedError("template", f"a template that is not evaluated: {error}", at)


def _place(template: Field, offset: int) -> Field:
    """Only the lines of a `|` block are lines of the file."""
    source, before = written(template).field, template.raw[:offset]
    node = source.node
    if not isinstance(node, Scalar) or node.style != "|":
        return source
    line = node.span.line + 1 + before.count("\n")
    column = node.indent + offset - before.rfind("\n")
    rest = template.raw[offset:].partition("\n")[0].rstrip()
    return place(Span(node.span.path, line, column, line, column + len(rest)), rest)


class _Printed(LayeredOrigin):
    rendered = False

    def __init__(self, template: Field, pieces: list[Piece], path: str) -> None:
        super().__init__(Site(path, (path,)))
        self._template = template
        self._pieces = [piece for piece in pieces if piece.text]
        self._starts = [0, *accumulate(len(piece.text) for piece in self._pieces)]
        lines = "".join(piece.text for piece in pieces).split("\n")
        self._lines = [0, *accumulate(len(line) + 1 for line in lines)]

    def _piece(self, line: int, column: int) -> tuple[Piece, int]:
        """The piece that printed a character, and how far into it that is."""
        offset = self._lines[min(line, len(self._lines)) - 1] + column - 1
        index = min(bisect_right(self._starts, offset), len(self._pieces)) - 1
        return self._pieces[index], offset - self._starts[index]

    def find(self, field: Field) -> Found:
        if (source := self._in_data(field)) is not None:
            return Found(Layered(source))
        piece, into = self._piece(*field.span[1:3])
        if piece.used is None:
            return Found(Layered(_place(self._template, piece.offset + into)))
        return Found(Layered(_place(self._template, piece.offset)), False)

    def _in_data(self, field: Field) -> Field | None:
        """A string is sought among those that its action used; a collection by its first string."""
        leaf = next((inner for inner in field.walk() if inner.text), None)
        if leaf is None or leaf.node is None or field.node is None:
            return None
        start = leaf.node.span
        is_quoted = isinstance(leaf.node, Scalar) and leaf.node.style in ("'", '"')
        piece, _ = self._piece(start.line, start.column + is_quoted)
        if leaf is not field and piece is not self._piece(*field.node.span[1:3])[0]:
            return None
        alike = [used.at for used in piece.used or () if used == leaf.raw]
        source = min(alike, key=lambda at: at.route[-2:] != leaf.route[-2:], default=None)
        for _ in leaf.route[len(field.route) :]:
            source = None if source is None else source.parent
        return source
