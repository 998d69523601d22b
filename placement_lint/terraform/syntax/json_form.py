"""Terraform's JSON syntax: `.tf.json`, whose strings are templates, and `.tfvars.json`."""

from collections.abc import Iterator
from functools import cache, partial

from placement_lint.model.tree import Mapping, Node, Scalar, Sequence, Span
from placement_lint.sources.parser import ParseError, Parser
from placement_lint.terraform.decoding import value_of
from placement_lint.terraform.syntax import nodes as ast
from placement_lint.terraform.syntax.expressions import bare_template
from placement_lint.terraform.values import Text

_LABELS = {
    "resource": 2,
    "data": 2,
    "module": 1,
    "variable": 1,
    "output": 1,
    "provider": 1,
    "locals": 0,
    "terraform": 0,
}
_BARE_EXPRESSIONS = {"variable": "type", "resource": "provider", "data": "provider"}
"""The attribute whose string is an expression, with no `${}` around it."""


def parse_json(text: str, path: str) -> ast.File:
    try:
        roots = [tree.root for tree in Parser(path).parse(text)]
    except ParseError as error:
        return ast.File(ast.Body({}), (ast.Break(error.span, text),))
    if not roots or not isinstance(top := roots[0], Mapping):
        return ast.File(ast.Body({}))
    if not path.endswith((".tf.json", ".tofu.json")):
        held = {name: _literal(key, node) for name, (key, node) in top.entries.items()}
        return ast.File(ast.Body(held))
    blocks = (
        block
        for kind, (key, node) in top.entries.items()
        if kind in _LABELS
        for block in _blocks(kind, key, node, _LABELS[kind])
    )
    return ast.File(ast.Body({}, tuple(blocks)))


def _literal(key: Span, node: Node) -> ast.Attribute:
    return ast.Attribute(key, lambda: ast.Constant(node.span, value_of(node)))


def _blocks(
    kind: str, key: Span, node: Node, depth: int, labels: tuple[str, ...] = ()
) -> Iterator[ast.Block]:
    """Each label is one more level of objects, and a list at any level repeats the block."""
    for one in node.items if isinstance(node, Sequence) else [node]:
        if isinstance(one, Mapping) and len(labels) == depth:
            yield ast.Block(key, kind, labels, cache(partial(_body, kind, one)))
        elif isinstance(one, Mapping):
            for label, (at, inner) in one.entries.items():
                yield from _blocks(kind, at, inner, depth, (*labels, label))


def _body(kind: str, mapping: Mapping) -> ast.Body:
    """Only a provider's schema tells a nested block from an object. Readers take either."""
    attributes: dict[str, ast.Attribute] = {}
    blocks: list[ast.Block] = []
    for name, (key, node) in mapping.entries.items():
        if name == "dynamic":
            blocks += _blocks(name, key, node, 1)
        elif (kind, name) in (("dynamic", "content"), ("terraform", "backend")) or _repeats(node):
            blocks += _blocks(name, key, node, 0)
        elif (kind, name) == ("variable", "default"):
            attributes[name] = _literal(key, node)
        elif name == _BARE_EXPRESSIONS.get(kind, "iterator") and isinstance(node, Scalar):
            made = partial(bare_template, f"${{{node.text}}}", node.span.path, node.span)
            attributes[name] = ast.Attribute(key, cache(made))
        elif name != "//":
            attributes[name] = ast.Attribute(key, cache(partial(_expression, node)))
    return ast.Body(attributes, tuple(blocks))


def _repeats(node: Node) -> bool:
    """Whether it has a dynamic block inside, and so is a block itself."""
    if isinstance(node, Mapping):
        return "dynamic" in node.entries or any(_repeats(v) for _, v in node.entries.values())
    return isinstance(node, Sequence) and any(map(_repeats, node.items))


def _expression(node: Node) -> ast.Expression:
    if isinstance(node, Mapping):
        held = ((_string(key, name), _expression(v)) for name, (key, v) in node.entries.items())
        return ast.Object(node.span, tuple(held))
    if isinstance(node, Sequence):
        return ast.Tuple(node.span, tuple(map(_expression, node.items)))
    if isinstance(node, Scalar) and isinstance(node.value, str):
        return _string(node.span, node.value)
    return ast.Constant(node.span, value_of(node))


def _string(span: Span, text: str) -> ast.Expression:
    if "${" in text or "%{" in text:
        return bare_template(text, span.path, span)
    return ast.Constant(span, Text(span, text))
