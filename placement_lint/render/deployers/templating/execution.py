"""Runs a template, and notes where each piece of its output came from."""

from collections import ChainMap
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from placement_lint.render.deployers.templating.data import UNKNOWN, Partial, Text, Unknown, shown
from placement_lint.render.deployers.templating.functions import FUNCTIONS, LONGEST, Functions
from placement_lint.render.deployers.templating.syntax import (
    Access,
    Action,
    Constant,
    Literal,
    Pipeline,
    TemplateError,
    parse,
)

_MOST_STEPS = 2_000_000
_DEEPEST = 60
_MISUSE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, RecursionError)
_Scope = ChainMap[str, Any]


class Piece(NamedTuple):
    """A stretch of output, from `offset` in the template. An action's has the strings it `used`."""

    text: str
    offset: int
    used: list[Text] | None = None


@dataclass
class Execution:
    """If `strict`, a key that is absent is an error, as under `missingkey=error`."""

    functions: Functions = field(default_factory=dict)
    strict: bool = False
    _defined: dict[str, Action] = field(default_factory=dict)
    used: list[Text] = field(default_factory=list)
    _steps: int = 0
    _depth: int = 0

    def run(self, template: str, data: Any) -> list[Piece]:
        """Raises `TemplateError`."""
        nodes = parse(template)
        for node in nodes:
            if isinstance(node, Action) and node.keyword == "define":
                self._defined[self._evaluate(node.pipeline, ChainMap())] = node
        return self._block(nodes, ChainMap({"$": data, ".": data}))

    def text(self, template: str, data: Any) -> str:
        """If that is one string of `data` and no more, then that very string."""
        pieces = self.run(template, data)
        text = "".join(piece.text for piece in pieces)
        return next((used for piece in pieces for used in piece.used or () if used == text), text)

    def _block(self, nodes: Iterable[Literal | Action], scope: _Scope) -> list[Piece]:
        if self._depth > _DEEPEST:
            raise TemplateError("it is nested too deeply")
        self._depth += 1
        pieces = []
        for node in nodes:
            if isinstance(node, Literal):
                self._spend(1 + len(node.text) // 16)
                pieces.append(Piece(node.text, node.offset))
                continue
            try:
                pieces += self._act(node, scope)
            except TemplateError as error:
                is_own = error.offset is None or node.keyword in ("", "template")
                raise TemplateError(str(error), node.offset if is_own else error.offset) from None
            except (RecursionError, ValueError):  # Python's limits on nesting and on digits.
                raise TemplateError("a value that is too large", node.offset) from None
        self._depth -= 1
        return pieces

    def _act(self, action: Action, scope: _Scope) -> list[Piece]:
        keyword, pipeline = action.keyword, action.pipeline
        if keyword == "define":
            return []
        if keyword == "template":
            pipeline = pipeline._replace(commands=[[Access("include", []), *pipeline.commands[0]]])
        before = len(self.used)
        if keyword in ("", "template"):
            value = self._assign(pipeline, scope)
            text = "<no value>" if value is None else shown(value)
            return [] if pipeline.variables else [Piece(text, action.offset, self.used[before:])]
        scope = scope.new_child()
        value = self._assign(pipeline, scope)
        if isinstance(value, Unknown) or (type(value) is Partial and keyword == "range"):
            raise TemplateError(f"`{keyword}` depends on a value that is not in the repository")
        if not value:
            return self._block(action.otherwise, scope)
        if keyword != "range":
            return self._block(
                action.body, scope.new_child({".": value} if keyword == "with" else {})
            )
        if not isinstance(value, dict | list):
            raise TemplateError("`range` over what is no list or mapping")
        pieces = []
        for key, item in sorted(value.items()) if isinstance(value, dict) else enumerate(value):
            bound = dict(zip(reversed(pipeline.variables), (item, key), strict=False))
            pieces += self._block(action.body, scope.new_child({**bound, ".": item}))
        return pieces

    def _assign(self, pipeline: Pipeline, scope: _Scope) -> Any:
        value = self._evaluate(pipeline, scope)
        for name in pipeline.variables:
            holders = (names for names in scope.maps if pipeline.declares or name in names)
            next(holders, scope)[name] = value
        return value

    def _evaluate(self, pipeline: Pipeline, scope: _Scope) -> Any:
        piped: list[Any] = []
        for first, *operands in pipeline.commands:
            if isinstance(first, Access) and _is_function(first) and not first.keys:
                piped = [self._call(str(first.of), operands, piped, scope)]
            elif operands or piped:
                raise TemplateError("arguments for what is no function")
            else:
                piped = [self._operand(first, scope)]
            self._note(piped[0])
        return piped[0]

    def _operand(self, operand: Constant | Access, scope: _Scope) -> Any:
        if isinstance(operand, Constant):
            return operand.value
        if isinstance(operand.of, Pipeline):
            value = self._assign(operand.of, scope)
        elif _is_function(operand):
            value = self._call(operand.of, [], [], scope)
        elif operand.of in scope:
            value = scope[operand.of]
        else:
            raise TemplateError(f"{operand.of} is not defined")
        for key in operand.keys:
            if isinstance(value, Unknown):
                break
            is_there = isinstance(value, dict) and (key in value or isinstance(value, Partial))
            if not is_there and self.strict:
                raise TemplateError(f"no value for .{'.'.join(operand.keys)}")
            value = value[key] if is_there else None
        return value

    def _call(
        self, name: str, operands: list[Constant | Access], piped: list[Any], scope: _Scope
    ) -> Any:
        arguments = []
        for value in (*operands, *map(Constant, piped)):
            arguments.append(last := self._operand(value, scope))
            # These stop at the first argument that decides.
            if name in ("and", "or") and (last is UNKNOWN or bool(last) == (name == "or")):
                return last
        if name in ("and", "or") and arguments:
            return arguments[-1]
        own: Functions = {"include": self._include, "tpl": self.text}
        function = self.functions.get(name) or own.get(name) or FUNCTIONS.get(name)
        if function is None:
            raise TemplateError(f"the function `{name}`")
        if any(isinstance(argument, Unknown) for argument in arguments):
            return UNKNOWN
        try:
            result = function(*arguments)
        except _MISUSE:
            raise TemplateError(f"`{name}` with these arguments") from None
        if name in ("toYaml", "toJson", "quote", "squote", "tpl"):
            self._note(arguments[0])
        return result

    def _include(self, name: str, data: Any = None) -> str:
        pieces = self._block(self._defined[name].body, ChainMap({"$": data, ".": data}))
        return "".join(piece.text for piece in pieces)

    def _note(self, value: Any) -> None:
        """Keep the strings in it. Paying for its size stops a value that doubles at each step."""
        pending = [value]
        while pending:
            value = pending.pop()
            self._spend(1 + (len(value) // 16 if isinstance(value, str) else 0))
            if isinstance(value, str) and len(value) > LONGEST:
                raise TemplateError("a text that is too long")
            if isinstance(value, Text):
                self.used.append(value)
            elif isinstance(value, dict | list):
                pending += reversed(value.values() if isinstance(value, dict) else value)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise TemplateError("it takes too many steps")


def _is_function(operand: Access) -> bool:
    return isinstance(operand.of, str) and operand.of[0] not in ".$"
