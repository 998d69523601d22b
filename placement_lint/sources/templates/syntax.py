"""A template's text to its expressions and conditionals."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

_DEEPEST = 50
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_TAG = re.compile(
    r"\{\{-?\s*+(?P<go_comment>/\*).{0,9999}?\*/\s*+-?\}\}"
    r"|\{(?P<comment>#).{0,9999}?#\}"
    rf"|\{{\{{[-+]?(?P<go>(?:{_STRING}|`[^`]*+`|[^}}]|\}}(?!\}})){{0,9999}}+)\}}\}}"
    r"|\{%[-+]?(?P<jinja>.{0,9999}?)%\}"
    r"|(?<!%)%\{~?\s*+(?P<terraform>(?:if|else|endif|for|endfor)\b[^}]*+)\}"
    r"|(?<!\$)\$\{(?P<value>(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\}){0,9999}+)\}"
    # makejinja's usual delimiters, which keep a template valid YAML.
    r"|#%-?(?P<hashed>[^\n]*?)%#|#\{(?P<hashed_value>[^\n]*?)\}#",
    re.S,
)
_Role = Literal["value", "silent", "open", "hide", "else", "end"]
_GO: dict[str, _Role] = {
    **dict.fromkeys(("if", "range", "with"), "open"),
    **dict.fromkeys(("fail", "break", "continue"), "silent"),
    "define": "hide",
    "block": "open",
    "else": "else",
    "end": "end",
}
_STATEMENTS: dict[str, _Role] = {
    **dict.fromkeys(("if", "for", "block", "with"), "open"),
    **dict.fromkeys(("macro", "call", "filter"), "hide"),
    **dict.fromkeys(("else", "elif"), "else"),
    **dict.fromkeys(("endif", "endfor", "endblock", "endwith"), "end"),
    **dict.fromkeys(("endmacro", "endcall", "endfilter", "endset"), "end"),
    "include": "value",
}
_WORD = re.compile(r"\w*")
_GO_ASSIGNMENT = re.compile(r"\$\w*\s*:?=")


class UnbalancedError(Exception):
    """The tags do not pair up, or nest too deeply."""


class Tag(NamedTuple):
    """`start` and `end` are offsets in the text."""

    start: int
    end: int
    role: _Role
    code: str = ""


@dataclass(eq=False)
class Branch:
    """The text from `start` to `end`, between its tags."""

    start: int
    end: int = 0
    parts: list[Tag | Conditional] = field(default_factory=list)


@dataclass(eq=False)
class Conditional:
    """An `if` or a loop. `tags` open each branch, and the last one closes it all."""

    tags: list[Tag]
    branches: list[Branch]

    @property
    def start(self) -> int:
        return self.tags[0].start

    @property
    def end(self) -> int:
        return self.tags[-1].end

    @property
    def question(self) -> tuple[str, ...]:
        """Conditionals that ask the same take the same branch."""
        return tuple(tag.code for tag in self.tags[:-1] if tag.code != "else")


def parse(text: str) -> Branch:
    """Raises `UnbalancedError`."""
    top = Branch(0, len(text))
    branches, opened = [top], list[Conditional]()
    for tag in _tags(text):
        if tag.role in ("value", "silent"):
            branches[-1].parts.append(tag)
            continue
        if tag.role in ("open", "hide"):
            opened.append(Conditional([], []))
        elif opened:
            branches.pop().end = tag.start
        if not 0 < len(opened) <= _DEEPEST:
            raise UnbalancedError
        opened[-1].tags.append(tag)
        if tag.role == "end":
            branches[-1].parts.append(_simplified(opened.pop(), text))
        else:
            branches.append(Branch(tag.end))
            opened[-1].branches.append(branches[-1])
    if opened:
        raise UnbalancedError
    return top


def _simplified(conditional: Conditional, text: str) -> Tag | Conditional:
    """One within a line is an expression like any other, and a definition prints nothing."""
    start, end, first = conditional.start, conditional.end, conditional.tags[0]
    if first.role == "hide":
        return Tag(start, end, "value" if first.code.startswith(("call", "filter")) else "silent")
    if text.find("\n", first.end, conditional.tags[-1].start) < 0:
        prints = any(text[branch.start : branch.end].strip() for branch in conditional.branches)
        return Tag(start, end, "value" if prints else "silent", text[start:end])
    return conditional


def _tags(text: str) -> Iterator[Tag]:
    is_go = "{%" not in text
    for match in _TAG.finditer(text):
        syntax = match.lastgroup or ""
        code = " ".join(match[syntax].strip("-+~").split())
        word = _WORD.findall(code)[0]
        role: _Role = "value"
        if syntax.endswith("comment"):
            role = "silent"
        elif syntax == "go" and is_go:
            role = "silent" if _GO_ASSIGNMENT.match(code) else _GO.get(word, "value")
        elif syntax in ("jinja", "terraform", "hashed"):
            role = "hide" if word == "set" and "=" not in code else _STATEMENTS.get(word, "silent")
        yield Tag(match.start(), match.end(), role, code)
