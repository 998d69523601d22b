"""Expressions to values. Nothing here raises: what cannot be known is `Unknown`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from placement_lint.model.tree import Span
from placement_lint.terraform import operators, texts
from placement_lint.terraform.conversion import (
    is_typed_and_empty,
    loosened,
    to_bool,
    to_text,
    unify,
)
from placement_lint.terraform.functions import call
from placement_lint.terraform.functions.files import template_in
from placement_lint.terraform.functions.table import Site, may_be_mistyped, some_entries
from placement_lint.terraform.scope import Scope
from placement_lint.terraform.syntax import nodes as ast
from placement_lint.terraform.values import (
    TOO_DEEP,
    Bool,
    Entry,
    InvalidError,
    Items,
    Null,
    Text,
    UndecidedError,
    Unknown,
    Value,
    because,
    entries,
    items,
    members,
    pairs,
    rest_of,
    size_of,
)

Bindings = Mapping[str, Value]
SPENT = "it takes too many steps to evaluate"


def evaluate(expression: ast.Expression, scope: Scope, bound: Bindings | None = None) -> Value:
    try:
        return _Evaluation(scope).value(expression, bound or {})
    except RecursionError:
        return Unknown(expression.span, TOO_DEEP)


class _Evaluation:
    """Counts the failures and the doubts inside one expression, by which `try` and `can` go."""

    def __init__(self, scope: Scope, is_attempt: bool = False) -> None:
        self._scope, self._is_attempt = scope, is_attempt
        self._failures = self._doubts = 0
        self._has_clash = False

    def value(self, node: ast.Expression, bound: Bindings) -> Value:
        try:
            if not self._scope.budget.spend():
                raise UndecidedError(SPENT)
            value = self._dispatch(node, bound)
        except InvalidError as error:
            self._failures += 1
            return Unknown(node.span, f"Terraform would refuse it: {error}")
        except UndecidedError as error:
            self._doubts += 1
            cause = error.cause
            return Unknown(node.span, cause) if isinstance(cause, str) else because(cause)
        self._doubts += isinstance(value, Unknown) and value.attribute is None
        return value

    def _dispatch(self, node: ast.Expression, bound: Bindings) -> Value:
        match node:
            case ast.Constant():
                return node.value
            case ast.Name():
                return bound.get(node.name) or self._scope.look_up(node.name, node.span)
            case ast.Index():
                of, key = self.value(node.of, bound), self.value(node.key, bound)
                return operators.index(node.span, of, key, node.dotted)
            case ast.Template():
                return self._template(node, bound)
            case ast.Object():
                return self._object(node, bound)
            case ast.Tuple():
                return items(node.span, [self.value(item, bound) for item in node.items])
            case ast.Call():
                return self._call(node, bound)
            case ast.Conditional():
                return self._conditional(node, bound)
            case ast.Operation():
                return self._operation(node, bound)
            case ast.For():
                return self._for(node, bound)
            case ast.Splat():
                return self._splat(node, bound)
            case ast.Directive():
                return self._directive(node, bound)

    def _aside(
        self, node: ast.Expression, bound: Bindings, is_attempt: bool = False
    ) -> tuple[Value, bool, bool]:
        """The value, whether it surely fails, and whether it may; neither counts outside."""
        inner = _Evaluation(self._scope, is_attempt or self._is_attempt)
        return inner.value(node, bound), inner._failures > 0, inner._doubts > 0

    def _weighed(self, value: Value) -> Value:
        """Making a large value takes as long as many steps."""
        self._scope.budget.spend(size_of(value) // 8 + len(members(value)) // 2)
        return value

    def _template(self, node: ast.Template, bound: Bindings) -> Value:
        parts = [self.value(part, bound) for part in node.parts]
        # With only punctuation of its own, as in "${key}=${value}", it is edited at its parts.
        filled = [value for value, of in zip(parts, node.parts, strict=True) if not _is_glue(of)]
        is_borrowed = filled and all(_is_glue(p) for p in node.parts if type(p) is ast.Constant)
        span = filled[0].span if is_borrowed else node.span
        return self._weighed(texts.joined(span, parts))

    def _directive(self, node: ast.Directive, bound: Bindings) -> Value:
        value = self.value(node.inner, bound)
        if isinstance(value, Items) and not value.rest:
            return texts.joined(node.span, value.items)
        if isinstance(value, Text) or (isinstance(value, Unknown) and value.sketch):
            return value
        return texts.like(rest_of(value) or value, Text(node.span, node.stand_in))

    def _object(self, node: ast.Object, bound: Bindings) -> Value:
        held: dict[str, Entry] = {}
        rest = None
        for key_node, value_node in node.entries:
            key, value = self.value(key_node, bound), self.value(value_node, bound)
            if isinstance(key, Unknown):
                rest = because(key)
            else:
                held[to_text(key).value] = Entry(key.span, value)
        return entries(node.span, held, rest=rest)

    def _call(self, node: ast.Call, bound: Bindings) -> Value:
        if node.name in ("try", "can") and node.arguments and not node.spreads_last:
            return self._attempt(node, bound)
        arguments = [self.value(argument, bound) for argument in node.arguments]
        if node.spreads_last:
            spread = arguments.pop()
            if rest := rest_of(spread):
                arguments.append(rest)
                if node.name not in ("merge", "concat"):
                    raise UndecidedError(rest)
                arguments[-1:-1] = (value for _, value in pairs(spread))
            else:
                arguments += (value for _, value in pairs(spread))
        if node.name == "templatefile" and len(arguments) == 2:
            return self._render(node.span, *arguments)
        self._scope.budget.spend(sum(map(size_of, arguments)) // 64)
        result = call(node.name, node.span, arguments, self._scope)
        self._doubts += self._is_attempt and may_be_mistyped(node.name, arguments, result)
        return self._weighed(result)

    def _render(self, span: Span, name: Value, variables: Value) -> Value:
        scope = self._scope
        template = template_in(Site(span, scope), name)
        given = {key: value for key, (_, value) in some_entries(variables).entries.items()}
        inner = _Evaluation(Scope(scope.folders, scope.directory, scope.budget))
        value = inner.value(template, given)
        self._failures += inner._failures
        return value

    def _attempt(self, node: ast.Call, bound: Bindings) -> Value:
        for argument in node.arguments:
            value, fails, may_fail = self._aside(argument, bound, is_attempt=True)
            if fails:
                continue
            if may_fail:
                raise UndecidedError(value if isinstance(value, Unknown) else "it may fail")
            return value if node.name == "try" else Bool(node.span, True)
        if node.name == "try":
            raise InvalidError("every choice of `try` fails")
        return Bool(node.span, False)

    def _conditional(self, node: ast.Conditional, bound: Bindings) -> Value:
        condition = self.value(node.condition, bound)
        if isinstance(condition, Unknown):
            one, other = (self._aside(side, bound)[0] for side in (node.then, node.otherwise))
            return operators.either(one, other, condition)
        sides = (node.then, node.otherwise)
        taken, left = sides if to_bool(condition).value else reversed(sides)
        value = self.value(taken, bound)
        if isinstance(value, Text | Null | Unknown) and not self._is_attempt:
            return value
        # The branch that is not taken has a say in the type, and may have none in common.
        idle = _Evaluation(self._scope, is_attempt=True)
        other = idle.value(left, bound)
        is_faulty = idle._failures or idle._has_clash
        is_vague = _hides_its_type(value, taken) or _hides_its_type(other, left)
        self._doubts += bool(is_faulty or is_vague or idle._doubts)
        if is_faulty or (idle._doubts and getattr(other, "kind", "") != "set"):
            return loosened(value)
        try:
            return self._weighed(unify([value, other])[0])
        except (InvalidError, UndecidedError):
            # Terraform may know types that reconcile them, so the branch stands, in doubt.
            self._doubts, self._has_clash = self._doubts + 1, True
            return loosened(value)

    def _operation(self, node: ast.Operation, bound: Bindings) -> Value:
        if node.operator in ("&&", "||"):
            return self._logic(node, bound)
        operands = [self.value(operand, bound) for operand in node.operands]
        self._scope.budget.spend(sum(map(size_of, operands)) // 8)
        if len(operands) == 1:
            return operators.unary(node.span, node.operator, *operands)
        return operators.binary(node.span, node.operator, *operands)

    def _logic(self, node: ast.Operation, bound: Bindings) -> Value:
        """Whether a failure on one side counts depends on Terraform's version, so it is a doubt."""
        deciding = node.operator == "||"
        truths, unknown = [], None
        for operand in node.operands:
            value, fails, may_fail = self._aside(operand, bound)
            try:
                truths.append(to_bool(value).value)
            except (InvalidError, UndecidedError):
                unknown = unknown or (value if isinstance(value, Unknown) else None)
            self._doubts += fails or may_fail
        if len(truths) < 2:
            self._doubts += 1
            if deciding not in truths:
                raise UndecidedError(unknown or "true or false is needed")
        return Bool(node.span, any(truths) if deciding else all(truths))

    def _rounds(
        self, node: ast.For, collection: Value, bound: Bindings
    ) -> Iterator[Bindings | Unknown]:
        """The bindings of each round that passes the condition, or why that is not known."""
        for pair in pairs(collection):
            inner = {**bound, **dict(zip(node.names, pair[-len(node.names) :], strict=True))}
            passes = self.value(node.condition, inner) if node.condition else None
            if not self._scope.budget.spend():
                raise UndecidedError(SPENT)
            if isinstance(passes, Unknown):
                yield because(passes)
            elif passes is None or to_bool(passes).value:
                yield inner

    def _for(self, node: ast.For, bound: Bindings) -> Value:
        collection = self.value(node.collection, bound)
        rest = rest_of(collection)
        results: list[Value] = []
        groups: dict[str, tuple[Span, list[Value]]] = {}
        for inner in self._rounds(node, collection, bound):
            if isinstance(inner, Unknown):
                rest = inner
            elif node.key is None:
                results.append(self.value(node.value, inner))
            elif isinstance(key := self.value(node.key, inner), Unknown):
                rest = because(key)
            else:
                _, group = groups.setdefault(to_text(key).value, (key.span, []))
                group.append(self.value(node.value, inner))
        self._doubts += rest is not None
        # Terraform checks the type of a condition even where there is nothing to try it on.
        self._doubts += node.condition is not None and not members(collection)
        if node.key is None:
            return items(node.span, results, rest=rest)
        if not node.grouped and any(len(group) > 1 for _, group in groups.values()):
            raise InvalidError("two items have the same key")
        held = {
            name: Entry(at, items(at, group, rest=rest) if node.grouped else group[0])
            for name, (at, group) in groups.items()
        }
        return entries(node.span, held, rest=rest)

    def _splat(self, node: ast.Splat, bound: Bindings) -> Value:
        of = self.value(node.of, bound)
        if isinstance(of, Unknown) and of.attribute is None:
            raise UndecidedError(of)
        if not isinstance(of, Items):
            of = items(of.span, [] if isinstance(of, Null) else [of])
        results = [self.value(node.each, {**bound, ast.SPLAT_ITEM: item}) for item in of.items]
        return items(of.span, results, "tuple" if of.kind == "tuple" else "list", of.rest)


def _hides_its_type(value: Value, of: ast.Expression) -> bool:
    """A null that is not written out may have a type."""
    if isinstance(value, Null):
        return not isinstance(of, ast.Constant)
    return is_typed_and_empty(value)


def _is_glue(part: ast.Expression) -> bool:
    text = part.value if isinstance(part, ast.Constant) else None
    return isinstance(text, Text) and not any(map(str.isalnum, text.value))
