"""A file's text to its attributes and blocks, in either syntax."""

import re
from collections.abc import Iterator
from functools import cache, partial

from tree_sitter import Node

from placement_lint.model.tree import Span
from placement_lint.sources.text import decode
from placement_lint.terraform import limits
from placement_lint.terraform.syntax.expressions import UNPARSED_MARK, expression
from placement_lint.terraform.syntax.json_form import parse_json
from placement_lint.terraform.syntax.nodes import Attribute, Block, Body, Break, File
from placement_lint.terraform.syntax.source import Source, named

_GIT_CRYPT = decode(b"\0GITCRYPT\0")  # Its first byte makes it look like UTF-16.
_TOP_LEVEL = re.compile(r"^(?=[A-Za-z_][\w-]* *(?:=|[\w\" -]*\{))", re.M)
_NAME = re.compile(r"[ \t]*[\w-]+ *=")
_FIRST_INSIDE = re.compile(r"[^=\n]*\{.*\n(?:\s*?(?:(?:#|//).*)?\n)*+([ \t]+)")


def parse(text: str, path: str, pinned: Span | None = None) -> File:
    """What is broken costs only the attribute, or else the top-level block, that holds it."""
    text = text.replace("\r\n", "\n")
    if len(text) > limits.FILE_CHARACTERS or is_binary(text):
        return File(Body({}), (Break(Span(path, 1, 1, 1, 1), text),))
    if path.endswith(".json"):
        return parse_json(text, path)
    whole = Source(text, path, pinned=pinned)
    if _is_sound(whole):
        return File(_body(whole, whole.root))
    attributes: dict[str, Attribute] = {}
    blocks: list[Block] = []
    breaks: list[Break] = []
    for line, part in _top_level_parts(text):
        source = Source(part, path, line)
        if not _is_sound(source):
            breaks.append(Break(_first_fault(source), part))
            source = Source(_mended(part), path, line)
        if _is_sound(source):
            body = _body(source, source.root)
            attributes |= body.attributes
            blocks += body.blocks
    return File(Body(attributes, tuple(blocks)), tuple(breaks))


def is_binary(text: str) -> bool:
    return "\0" in text or text.startswith(_GIT_CRYPT)


def _is_sound(source: Source) -> bool:
    """The grammar also takes a lone object, such as the JSON that SOPS writes."""
    return not source.root.has_error and all(one.type == "body" for one in named(source.root))


def _top_level_parts(text: str) -> Iterator[tuple[int, str]]:
    line = 1
    for part in _TOP_LEVEL.split(text):
        yield line, part
        line += part.count("\n")


def _mended(part: str) -> str:
    """A top-level attribute or block, with a mark for each expression that cannot be parsed."""
    first = _FIRST_INSIDE.match(part)
    margin = first[1] if first else ""
    pieces = re.split(rf"^(?={margin}[\w-]|\}}\s*\Z)" if first else r"\Z", part, flags=re.M)
    for i, piece in enumerate(pieces):
        if (name := _NAME.match(piece)) and Source(piece, "").root.has_error:
            pieces[i] = f"{name[0]} {UNPARSED_MARK}" + "\n" * piece.count("\n")
    return "".join(pieces)


def _first_fault(source: Source) -> Span:
    node = source.root
    while not node.is_error and (faulty := [one for one in node.children if one.has_error]):
        node = faulty[0]
    if node.is_missing and node.type == "}" and node.parent and node.parent.parent:
        node = node.parent.parent  # What is never closed tells more than the end of the file.
    line, column = source.point(node.start_byte)
    return Span(source.path, line, column, line, column)


def _body(source: Source, holder: Node) -> Body:
    attributes, blocks = {}, []
    for node in (child for body in named(holder) if body.type == "body" for child in named(body)):
        name, *rest = named(node)
        if node.type == "attribute":
            made = cache(partial(expression, source, rest[0]))
            attributes[source.text(name)] = Attribute(source.span(name), made)
            continue
        labels = [one for one in rest if one.type in ("identifier", "string_lit")]
        blocks.append(
            Block(
                source.span(name, labels[-1] if labels else name),
                source.text(name),
                tuple(source.text(label).strip('"') for label in labels),
                cache(partial(_body, source, node)),
            )
        )
    return Body(attributes, tuple(blocks))
