"""A block's body as a value, with its dynamic blocks repeated."""

from collections.abc import Iterator
from dataclasses import replace

from placement_lint.model.tree import Span
from placement_lint.terraform import limits
from placement_lint.terraform.evaluator import Bindings, evaluate
from placement_lint.terraform.scope import Scope
from placement_lint.terraform.syntax import nodes as ast
from placement_lint.terraform.values import (
    Entries,
    Entry,
    InvalidError,
    UndecidedError,
    Unknown,
    Value,
    because,
    entries,
    items,
    pairs,
    rest_of,
)


def afford(scope: Scope, instances: int) -> None:
    if instances > limits.INSTANCES or not scope.budget.spend(10 * max(instances, 0)):
        raise UndecidedError("it has too many instances")


def rounds(scope: Scope, over: Value, name: str) -> Iterator[tuple[Value, Bindings]]:
    """The key of each round of a `for_each`, and `name` bound to its key and value."""
    afford(scope, len(every := pairs(over)))
    for key, value in every:
        if not (name == "each" and isinstance(key, Unknown)):
            both = {"key": Entry(key.span, key), "value": Entry(value.span, value)}
            yield key, {name: entries(key.span, both)}


def body_value(scope: Scope, block: ast.Block, bound: Bindings, skip: frozenset[str]) -> Entries:
    """The attributes, and a list for each kind of nested block, as in Terraform's JSON."""
    body = block.body()
    held = {
        name: Entry(key, evaluate(expression(), scope, bound))
        for name, (key, expression) in body.attributes.items()
        if name not in skip
    }
    nested: dict[str, list[ast.Block]] = {}
    for one in body.blocks:
        kind = one.labels[0] if one.kind == "dynamic" and one.labels else one.kind
        nested.setdefault(kind, []).append(one)
    for kind in (kind for kind in nested if kind not in skip):
        made = [value for one in nested[kind] for value in _nested(scope, one, bound)]
        rest = next((value for value in made if isinstance(value, Unknown)), None)
        at = nested[kind][0].span
        known = (value for value in made if not isinstance(value, Unknown))
        held[kind] = Entry(at, items(at, known, "list", rest))
    return entries(block.span, held)


def _nested(scope: Scope, block: ast.Block, bound: Bindings) -> Iterator[Value]:
    """An unknown stands for any number of blocks."""
    if block.kind != "dynamic":
        yield body_value(scope, block, bound, frozenset())
        return
    settings, contents = block.body().attributes, block.body().blocks_of("content")
    iterator = settings["iterator"].expression() if "iterator" in settings else None
    name = iterator.name if isinstance(iterator, ast.Name) else "".join(block.labels)
    try:
        if "for_each" not in settings or not contents:
            raise InvalidError("a dynamic block needs for_each and content")
        over = evaluate(settings["for_each"].expression(), scope, bound)
        for _, names in rounds(scope, over, name):
            made = body_value(scope, contents[0], {**bound, **names}, frozenset())
            yield _placed(made, contents[0].span, names[name])
        yield from filter(None, [rest_of(over)])
    except (InvalidError, UndecidedError) as error:
        yield unknown_for(error, block.span)


def _placed(made: Entries, content: Span, round_: Value) -> Entries:
    """A dynamic block is edited where the item that made it was written, if it uses the item."""
    assert isinstance(round_, Entries)
    key, item = (round_.entries[side].value for side in ("key", "value"))
    used = [entry.value.span for entry in made.entries.values()]
    if any(item.span.covers(span) for span in used):
        return replace(made, span=item.span)
    return replace(made, span=key.span if key.span in used else content)


def unknown_for(error: InvalidError | UndecidedError, at: Span) -> Unknown:
    cause = (
        error.cause if isinstance(error, UndecidedError) else f"Terraform would refuse it: {error}"
    )
    return Unknown(at, cause) if isinstance(cause, str) else because(cause)
