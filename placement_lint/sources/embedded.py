"""The YAML, JSON and TOML inside a string."""

import re

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Opaque, Scalar, Span
from placement_lint.sources import limits, relevance
from placement_lint.sources.documents import Contents, parse_parts, split_documents
from placement_lint.sources.parser import Parser

_RUNNER_CONFIG = re.compile(r"^\[\[runners\]\]", re.M)


def embedded_documents(string: Field) -> list[Document]:
    """The YAML or JSON inside a string, if it is any, or a GitLab runner's TOML.

    Lines point into the real file for a `|` block. In other styles they have no line of their own,
    and all point at the string.
    """
    node, depth, host = string.node, 0, string.document.host
    while host is not None:
        depth, host = depth + 1, host.document.host
    if not isinstance(node, Scalar) or depth >= limits.EMBEDDING:
        return []
    span, outer = node.span, string.document
    pinned = outer.host is not None and outer.root.span == span
    in_place = node.style == "|" and not pinned
    if _RUNNER_CONFIG.search(node.text):
        return _runner_config(string, node, in_place)
    parser = Parser(span.path, node.indent) if in_place else Parser(span.path, pinned=span)
    parts = [(span.line + line, part) for line, part in split_documents(node.text)]
    contents = Contents()
    trees = parse_parts([p for p in parts if not relevance.is_definition(p[1])], parser, contents)
    if contents.errors and relevance.has_directive(node.text):
        return []
    return [
        Document(tree.root, tuple(tree.duplicates), string, quotable=outer.quotable)
        for tree in trees
        if not isinstance(tree.root, Scalar | Opaque)
        and Document(tree.root).kind != relevance.DEFINITION
    ]


def tops_of(value: Field) -> list[Field]:
    """For data that may be written out or as YAML in a string: itself, or the documents in it."""
    return [document.top for document in embedded_documents(value)] if value.raw else [value]


def _runner_config(string: Field, node: Scalar, in_place: bool) -> list[Document]:
    from placement_lint.sources.toml import toml_tree

    def span_of(number: int, start: int, end: int) -> Span:
        line, margin = node.span.line + 1 + number, node.indent + 1
        own = Span(node.span.path, line, margin + start, line, margin + end)
        return own if in_place else node.span

    root = toml_tree(node.text, span_of)
    return [Document(root, host=string, quotable=string.document.quotable)] if root else []
