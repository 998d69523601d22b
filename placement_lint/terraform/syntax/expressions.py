"""tree-sitter's expressions to ours."""

from collections.abc import Iterator

from tree_sitter import Node

from placement_lint.model.tree import Span
from placement_lint.terraform.conversion import parse_number
from placement_lint.terraform.syntax import nodes as ast
from placement_lint.terraform.syntax.source import Source, named, parts
from placement_lint.terraform.syntax.templates import template
from placement_lint.terraform.values import (
    TOO_DEEP,
    Bool,
    InvalidError,
    Null,
    Text,
    UndecidedError,
    Unknown,
)

_WRAPPERS = ("literal_value", "collection_value", "operation", "template_expr", "for_expr")
_PRECEDENCE = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/", "%"))
_RANKS = {operator: rank for rank, level in enumerate(_PRECEDENCE) for operator in level}
UNPARSED_MARK = "__unparsed__"
_END_MARK = "END_OF_THIS_TEMPLATE"


def _unreadable(span: Span, reason: str = "the expression cannot be parsed") -> ast.Constant:
    return ast.Constant(span, Unknown(span, reason))


def expression(source: Source, node: Node) -> ast.Expression:
    try:
        return _Builder(source).build(node)
    except RecursionError:
        return _unreadable(source.span(node), TOO_DEEP)
    except (InvalidError, UndecidedError):
        return _unreadable(source.span(node))


def bare_template(text: str, path: str, pinned: Span | None = None) -> ast.Expression:
    """A template that stands alone: a file for `templatefile`, or a string in JSON."""
    source = Source(f"_ = <<{_END_MARK}\n{text}\n{_END_MARK}", path, 0, pinned)
    span, node = pinned or Span(path, 1, 1, 1, 1), source.root
    if node.has_error or _END_MARK in text:
        return _unreadable(span, "the template cannot be parsed")
    while node.type != "heredoc_template":
        node = named(node)[-1]
    try:
        return template(source, node, _Builder(source).build, bare=span)
    except RecursionError:
        return _unreadable(span, TOO_DEEP)
    except (InvalidError, UndecidedError):
        return _unreadable(span, "the template cannot be parsed")


class _Builder:
    def __init__(self, source: Source) -> None:
        self._source = source

    def build(self, node: Node) -> ast.Expression:
        source = self._source
        if node.type == "expression":
            return self._term(parts(node))
        if node.type in _WRAPPERS:
            return self.build(parts(node)[0])
        span = source.span(node)
        inner = [child for child in named(node) if child.type == "expression"]
        match node.type:
            case "variable_expr" if source.text(node) != UNPARSED_MARK:
                return ast.Name(span, source.text(node))
            case "numeric_lit":
                return ast.Constant(span, parse_number(span, source.text(node)))
            case "bool_lit":
                return ast.Constant(span, Bool(span, source.text(node) == "true"))
            case "null_lit":
                return ast.Constant(span, Null(span))
            case "string_lit" | "quoted_template" | "heredoc_template":
                return template(source, node, self.build)
            case "tuple":
                return ast.Tuple(span, tuple(map(self.build, inner)))
            case "object":
                held = (named(child) for child in named(node) if child.type == "object_elem")
                return ast.Object(span, tuple((self._key(k), self.build(v)) for k, v in held))
            case "function_call":
                return self._call(node)
            case "for_tuple_expr" | "for_object_expr":
                return self._for(node, [self.build(child) for child in inner])
            case "conditional":
                return self._conditional(span, list(_flat_conditional(node)))
            case "unary_operation" | "binary_operation":
                return self._operation(list(_flat_operation(node)))
        return _unreadable(span)

    def _key(self, node: Node) -> ast.Expression:
        """A bare word is a string here."""
        word = self._source.text(node)
        if word.replace("-", "_").isidentifier():
            span = self._source.span(node)
            return ast.Constant(span, Text(span, word))
        return self.build(node)

    def _term(self, nodes: list[Node]) -> ast.Expression:
        """An operand with the attributes, indices and splats that follow it."""
        if nodes[0].type == "(":
            return self._steps(nodes[0], self.build(nodes[1]), nodes[3:])
        return self._steps(nodes[0], self.build(nodes[0]), nodes[1:])

    def _steps(self, first: Node, of: ast.Expression, steps: list[Node]) -> ast.Expression:
        source = self._source
        for position, step in enumerate(steps):
            span, inner = source.span(first, step), parts(step)[-1]
            if step.type == "get_attr":
                name = Text(source.span(inner), source.text(inner))
                of = ast.Index(span, of, ast.Constant(name.span, name), dotted=True)
            elif inner.type == "new_index":
                of = ast.Index(span, of, self.build(named(inner)[0]))
            elif inner.type == "legacy_index":
                index = parse_number(span, source.text(inner).lstrip(". \t"))
                of = ast.Index(span, of, ast.Constant(span, index))
            else:
                # `[*]` takes all that follows it, and `.*` only the steps with a dot.
                later = named(inner) + steps[position + 1 :]
                dotted = [source.text(one).startswith(".") for one in later]
                taken = len(later) if inner.type == "full_splat" else [*dotted, False].index(False)
                each = self._steps(first, ast.Name(span, ast.SPLAT_ITEM), later[:taken])
                return self._steps(first, ast.Splat(span, of, each), later[taken:])
        return of

    def _call(self, node: Node) -> ast.Call:
        name, *lists = named(node)
        given = named(lists[0]) if lists else []
        arguments = tuple(self.build(one) for one in given if one.type == "expression")
        function = self._source.text(name).removeprefix("core::")
        return ast.Call(self._source.span(node), function, arguments, len(given) > len(arguments))

    def _for(self, node: Node, results: list[ast.Expression]) -> ast.For:
        by_type = {child.type: child for child in named(node)}
        *names, collection = named(by_type["for_intro"])
        return ast.For(
            self._source.span(node),
            tuple(map(self._source.text, names)),
            self.build(collection),
            value=results[-1],
            key=results[0] if len(results) > 1 else None,
            condition=self.build(named(by_type["for_cond"])[0]) if "for_cond" in by_type else None,
            grouped="ellipsis" in by_type,
        )

    def _conditional(self, span: Span, chain: list[Node]) -> ast.Expression:
        if len(chain) == 1:
            return self.build(chain[0])
        condition, then = map(self.build, chain[:2])
        return ast.Conditional(span, condition, then, self._conditional(span, chain[2:]))

    def _operation(self, nodes: list[Node]) -> ast.Expression:
        """Splits at the last of the weakest binary operators."""
        span = self._source.span(nodes[0], nodes[-1])
        binary = [
            (-_RANKS[node.type], i)
            for i, node in enumerate(nodes)
            if i and node.type in _RANKS and nodes[i - 1].type not in (*_RANKS, "!")
        ]
        if binary:
            _, i = max(binary)
            sides = self._operation(nodes[:i]), self._operation(nodes[i + 1 :])
            return ast.Operation(span, nodes[i].type, sides)
        if nodes[0].type in ("-", "!"):
            return ast.Operation(span, nodes[0].type, (self._operation(nodes[1:]),))
        return self._term(nodes)


def _flat_operation(node: Node) -> Iterator[Node]:
    """The grammar may hang `.b` of `x + a.b` on the sum, so operations are put together anew."""
    for child in parts(node):
        if child.type in ("operation", "unary_operation", "binary_operation"):
            yield from _flat_operation(child)
        else:
            yield child


def _flat_conditional(node: Node) -> Iterator[Node]:
    """Conditions and results in turn. The grammar nests `a ? b : c ? d : e` to the left."""
    condition, then, otherwise = named(node)
    for part in (condition, then, otherwise):
        inner = parts(part)[0]
        if part is not then and inner.type == "conditional":
            yield from _flat_conditional(inner)
        else:
            yield part
