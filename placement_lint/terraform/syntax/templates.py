"""Strings and heredocs. Mirrors `parser_template.go` of hclsyntax.

The grammar leaves white space out of literals, so they are cut from the text between the marks.
"""

import json
import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from tree_sitter import Node

from placement_lint.model.tree import Span
from placement_lint.terraform import texts
from placement_lint.terraform.syntax import nodes as ast
from placement_lint.terraform.syntax.source import Source, named, parts
from placement_lint.terraform.values import InvalidError, Text

_Build = Callable[[Node], ast.Expression]
_Token = Text | Node
_GROUPS = ("template_directive", "template_if", "template_for")
_MARKS = (
    "template_interpolation",
    "template_if_intro",
    "template_else_intro",
    "template_if_end",
    "template_for_start",
    "template_for_end",
)
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)")
_DOUBLED = re.compile(r"([$%])\1\{")
_LEAD = re.compile(r"^ *(?:- +)?(?=\S)", re.M)


def template(source: Source, node: Node, build: _Build, bare: Span | None = None) -> ast.Expression:
    """A `bare` template was wrapped in a heredoc only to be parsed, and has this span."""
    children = node.children
    start, end = children[0].end_byte, children[-1].start_byte
    span, quoted = bare or source.span(node), node.type != "heredoc_template"
    if not quoted:
        inside = source.between(children[1].end_byte, end).encode()
        start = children[1].end_byte + inside.index(b"\n") + 1
        end = children[1].end_byte + inside.rindex(b"\n") + (0 if bare else 1)
    tokens: list[_Token] = []
    for mark in _marks(node):
        tokens += (*_literals(source, start, mark.start_byte, span, quoted), mark)
        start = mark.end_byte
    tokens += _literals(source, start, end, span, quoted)
    if len(tokens) == 1 and isinstance(only := tokens[0], Node):
        return build(_expression_in(only))
    _strip(tokens)
    if source.text(children[0]) == "<<-":
        _dedent(tokens)
    if quoted and len(tokens) == 1 and isinstance(tokens[0], Text):
        return ast.Constant(span, tokens[0])
    return _Nesting(source, build, iter(tokens)).until_end(span)[0]


def _marks(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        if child.type in _GROUPS:
            yield from _marks(child)
        elif child.type in _MARKS:
            yield child


def _expression_in(mark: Node) -> Node:
    for child in mark.named_children:
        if child.type == "expression":
            return child
    raise InvalidError("an expression is needed")


def _literals(source: Source, start: int, end: int, span: Span, quoted: bool) -> Iterator[Text]:
    """A heredoc has a literal for each line, and a strip mark reaches only the nearest."""
    text = source.between(start, end)
    if quoted and text:
        yield Text(span, _ESCAPE.sub(_unescaped, _DOUBLED.sub(r"\1{", text)))
    line, column = source.point(start)
    for row in () if quoted else re.findall(r".*\n|.+", text):
        row = _DOUBLED.sub(r"\1{", row)
        yield Text(span, row) if source.pinned else texts.verbatim(row, source.path, line, column)
        line, column = line + 1, 1


def _unescaped(match: re.Match[str]) -> str:
    try:
        if match[0][1] in "uU":
            return bytes.fromhex(match[0][2:].zfill(8)).decode("utf-32-be")
        return str(json.loads(f'"{match[0]}"'))
    except ValueError:
        raise InvalidError("the escape is not valid") from None


def _strip(tokens: list[_Token]) -> None:
    for i, (left, right) in enumerate(pairwise(list(tokens))):
        before, after = tokens[i], tokens[i + 1]
        if isinstance(right, Node) and isinstance(before, Text) and _strips(right, 1):
            tokens[i] = texts.cut(before, 0, len(before.value.rstrip()))
        if isinstance(left, Node) and isinstance(after, Text) and _strips(left, -2):
            tokens[i + 1] = _without(after, _indent(after.value))


def _strips(mark: Node, position: int) -> bool:
    return parts(mark)[position].type == "strip_marker"


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _without(text: Text, leading: int) -> Text:
    return texts.cut(text, leading, len(text.value))


def _dedent(tokens: list[_Token]) -> None:
    """Mirrors `flushHeredocTemplateParts`."""
    starts = [0, *(i + 1 for i, t in enumerate(tokens[:-1]) if _ends_line(t))] if tokens else []
    filled = {i: t for i in starts if not (_ends_line(t := tokens[i]) and _is_blank(t))}
    widths = [_indent(t.value) if isinstance(t, Text) else 0 for t in filled.values()]
    for i, token in filled.items():
        if isinstance(token, Text):
            tokens[i] = _without(token, min(widths))


def _ends_line(token: _Token) -> bool:
    return isinstance(token, Text) and token.value.endswith("\n")


def _is_blank(token: _Token) -> bool:
    return isinstance(token, Text) and not token.value.strip()


class _Nesting:
    """Puts the tokens between an `if` or a `for` and its end inside it."""

    def __init__(self, source: Source, build: _Build, tokens: Iterator[_Token]) -> None:
        self._source, self._build, self._tokens = source, build, tokens

    def until_end(self, span: Span) -> tuple[ast.Template, str]:
        """The parts up to the next `else` or end, and which of those it was."""
        found: list[ast.Expression] = []
        for token in self._tokens:
            if isinstance(token, Text):
                found.append(ast.Constant(token.span, token))
            elif token.type == "template_interpolation":
                found.append(self._build(_expression_in(token)))
            elif token.type in ("template_if_intro", "template_for_start"):
                found.append(self._directive(token))
            else:
                return ast.Template(span, tuple(found)), token.type
        return ast.Template(span, tuple(found)), ""

    def _directive(self, mark: Node) -> ast.Directive:
        span, subject = self._source.span(mark), self._build(_expression_in(mark))
        body, ending = self.until_end(span)
        inner: ast.Conditional | ast.For
        if mark.type == "template_for_start":
            names = (self._source.text(one) for one in named(mark) if one.type == "identifier")
            inner = ast.For(span, tuple(names), subject, body)
        elif ending == "template_else_intro":
            inner = ast.Conditional(span, subject, body, self.until_end(span)[0])
        else:
            inner = ast.Conditional(span, subject, body, ast.Template(span, ()))
        return ast.Directive(span, inner, _stand_in(body))


def _stand_in(body: ast.Template) -> str:
    """A placeholder that keeps the indentation of the lines that it stands for."""
    text = "".join(
        part.value.value if isinstance(part, ast.Constant) and isinstance(part.value, Text) else "_"
        for part in body.parts
    )
    lead = _LEAD.search(text)
    if "\n" not in text or lead is None:
        return texts.HOLE
    return text[: lead.end()] + texts.HOLE + text[len(text.rstrip()) :]
