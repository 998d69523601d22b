"""Parses the language of Go's `text/template`."""

from __future__ import annotations

import json
import re
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<end>\s+-\}\}\s*|\s*\}\})|\s*(?P<token>/\*.*?\*/|"(?:\\.|[^"\\\n])*"|`[^`]*`|:=|[=|(,]"""
    r"|(?:\)|\$\w*|[^\W\d]\w*)(?:\.\w+)*|-?\d{1,18}(?:\.\d+)?|(?:\.\w+)+|\.)",
    re.S,
)
_WORDS = {"true": True, "false": False, "nil": None}
_DEEPEST = 40


class TemplateError(Exception):
    """The template fails, or needs what only its own program has. The message is a phrase."""

    def __init__(self, reason: str, offset: int | None = None) -> None:
        super().__init__(reason)
        self.offset = offset


class Constant(NamedTuple):
    value: object


class Access(NamedTuple):
    """`of` is a pipeline, a variable, a function's name or the dot; `keys` lead on from it."""

    of: Pipeline | str
    keys: list[str]


class Pipeline(NamedTuple):
    commands: list[list[Constant | Access]]
    variables: list[str]
    declares: bool


class Literal(NamedTuple):
    offset: int
    text: str


class Action(NamedTuple):
    """`keyword` is empty for an action that prints."""

    offset: int
    keyword: str
    pipeline: Pipeline
    body: list[Literal | Action]
    otherwise: list[Literal | Action]


@lru_cache(maxsize=1024)
def parse(text: str) -> list[Literal | Action]:
    """Raises `TemplateError`."""
    top: list[Literal | Action] = []
    here = top
    blocks: list[tuple[Action, list[Literal | Action]]] = []  # Each with the list that holds it.
    position = 0
    while (start := text.find("{{", position)) >= 0:
        trims = text[start + 2 : start + 3] == "-" and text[start + 3 : start + 4].isspace()
        before = text[position:start]
        here.append(Literal(position, before.rstrip() if trims else before))
        tokens, position = _tokens(text, start, start + 2 + trims)
        if not tokens:
            continue
        if tokens[0] in ("else", "end"):
            if not blocks:
                raise TemplateError(f"`{tokens[0]}` closes nothing", start)
            block, outside = blocks.pop()
            here = outside if tokens[0] == "end" else block.otherwise
            if tokens[0] == "else":
                if tokens[1:]:  # `else if` shares its `end` with the block before it.
                    block = _action(tokens[1:], start)
                    here.append(block)
                    here = block.body
                blocks.append((block, outside))
            continue
        action = _action(tokens, start)
        here.append(action)
        if action.keyword not in ("", "template"):
            blocks.append((action, here))
            here = action.body
    if blocks:
        raise TemplateError(f"`{blocks[-1][0].keyword}` has no `end`", blocks[-1][0].offset)
    return [*top, Literal(position, text[position:])]


def _tokens(text: str, start: int, position: int) -> tuple[list[str], int]:
    """Those of one action, and the offset at which the text goes on."""
    tokens: list[str] = []
    while match := _TOKEN.match(text, position):
        position = match.end()
        if match["end"]:
            return tokens, position
        if not match["token"].startswith("/*"):
            tokens.append(match["token"])
    raise TemplateError("an action that is not Go's", start)


def _action(tokens: list[str], offset: int) -> Action:
    keyword = tokens[0] if tokens[0] in ("if", "with", "range", "define", "template") else ""
    pending = tokens[bool(keyword) :][::-1]
    try:
        pipeline = _pipeline(pending, 0)
    except ValueError:
        pending = ["?"]
    is_unnamed = keyword == "define" and not (len(tokens) == 2 and tokens[1][0] in '"`')
    if pending or is_unnamed:
        raise TemplateError("an action that is not Go's", offset)
    return Action(offset, keyword, pipeline, [], [])


def _pipeline(pending: list[str], depth: int) -> Pipeline:
    """Takes tokens from the end of `pending`, up to a closing parenthesis."""
    variables, sign = [], ""
    for length in (2, 4):  # `$v :=` or `$k, $v :=`
        if len(pending) > length and pending[-length] in (":=", "=") and pending[-1][0] == "$":
            *variables, sign = (pending.pop() for _ in range(length))
            break
    commands: list[list[Constant | Access]] = [[]]
    while pending and pending[-1][0] != ")":
        token = pending.pop()
        if token == "|":
            commands.append([])
        elif token == "(" and depth < _DEEPEST:
            inner = _pipeline(pending, depth + 1)
            if not pending:
                raise ValueError(token)
            commands[-1].append(Access(inner, pending.pop().split(".")[1:]))
        else:
            commands[-1].append(_operand(token))
    if not all(commands):
        raise ValueError("empty")
    return Pipeline(commands, variables[::2], sign == ":=")


def _operand(token: str) -> Constant | Access:
    if token in _WORDS:
        return Constant(_WORDS[token])
    if token[0] == "`":
        return Constant(token[1:-1])
    if token[0] in '"-0123456789(,:=':
        return Constant(json.loads(token, strict=False))
    first, *keys = token.split(".")
    return Access(first or ".", [key for key in keys if key])
