"""One way through a template, as YAML in which every literal character keeps its place."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from placement_lint.sources.templates.syntax import Branch, Conditional, Tag, UnbalancedError, parse

Choices = Mapping[tuple[str, ...], int]
"""The branch that is taken, by a conditional's question."""

_FIRST_FILLER = 0xF0000  # A plane of private use: each expression is a run of one character.
_NEAR = 400
_FILLED = re.compile("([\U000f0000-\U000ffffd])\\1*")
_INK = re.compile(r"[^\r\n]")
_ANY_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|[%$]\{.*\}")
_OWN_LINES = re.compile(r"\bnindent\b")
_GO_INDENT = re.compile(r"\b(n?)indent +(\d{1,3})\b")
_KEY = re.compile(r"""["']?([\w./-]+)["']?:(?: |$)""")
_CONTENT = re.compile(r"^( *)([^\s#].*?)\r?$", re.M)


class Addition(NamedTuple):
    """Lines that the template may print after `line`, with that indent, if it is known.

    They are known to be items of a list, or to add only these `keys`; or else they are anything.
    """

    line: int
    indent: int | None
    keys: tuple[str, ...] = ()
    is_item: bool = False


class Template:
    """What all ways through one text share. Raises `UnbalancedError`."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.top = parse(source)
        self.undecided = cache(self._undecided)
        self._line_ends = [end.start() for end in re.finditer("\n", source)]

    def line(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset) + 1

    def around(self, tag: Tag) -> tuple[str, str]:
        """What stands before and after it, on its lines."""
        before = self.source[max(tag.start - _NEAR, 0) : tag.start].rpartition("\n")[2]
        return before, self.source[tag.end : tag.end + _NEAR].partition("\n")[0].strip()

    def _undecided(self, conditional: Conditional) -> tuple[int | None, list[Addition]]:
        """What its branches may add. Where later lines hang from it, the first has to be taken."""
        line, additions = self.line(conditional.start), list[Addition]()
        rest = self.source[conditional.end : conditional.end + 5 * _NEAR]
        following = _CONTENT.search(_without_tags(rest))
        for branch in conditional.branches:
            masked = Masked(self, {}, branch)
            content = _CONTENT.findall(masked.text.partition("\n---")[0])
            lines = [(len(indent), text) for indent, text in content]
            # A branch may go on with what stood before it, and then step out.
            levels = sorted(set(accumulate((indent for indent, _ in lines), min)))
            if following and levels and len(following[1]) > levels[0]:
                return 0, [Addition(line, levels[0])] if len(conditional.branches) > 1 else []
            for level in levels:
                additions += _entries([text for at, text in lines if at == level], line, level)
            additions += (
                addition._replace(line=line)
                for addition in masked.additions
                if not levels or (addition.indent or 0) <= levels[-1]
            )
        return None, list(dict.fromkeys(additions))


class Masked:
    """An expression becomes filler, or an `Addition` where it prints whole lines.

    So does each conditional that is not among the choices: it is neither taken nor left out.
    Raises `UnbalancedError` where the indentation cannot be told.
    """

    def __init__(self, template: Template, choices: Choices, branch: Branch) -> None:
        self._template = template
        self._source = template.source
        self._choices = choices
        self._expressions: list[str] = []
        self.additions: list[Addition] = []
        self.text = self._branch(branch)

    def restored(self, text: str) -> str:
        """The text of a key or a value, with its expressions as they are written."""
        if text.isascii():
            return text
        return _FILLED.sub(self._expression_of, text)

    def _expression_of(self, filler: re.Match[str]) -> str:
        number = ord(filler[1]) - _FIRST_FILLER
        return self._expressions[number] if number < len(self._expressions) else filler[0]

    @staticmethod
    def is_expression(text: str) -> bool:
        return bool(text) and not _FILLED.sub("", text).strip()

    def _branch(self, branch: Branch) -> str:
        pieces, position = [], branch.start
        for part in branch.parts:
            masked = self._tag(part) if isinstance(part, Tag) else self._conditional(part)
            pieces += [self._source[position : part.start], masked]
            position = part.end
        return "".join(pieces) + self._source[position : branch.end]

    def _blank(self, start: int, end: int) -> str:
        return _INK.sub(" ", self._source[start:end])

    def _tag(self, tag: Tag) -> str:
        written, blank = self._source[tag.start : tag.end], self._blank(tag.start, tag.end)
        if tag.role == "silent":
            return blank
        before, after = self._template.around(tag)
        is_alone = _is_bare(before) and _is_bare(after)
        if "#" not in before and (is_alone or _OWN_LINES.search(tag.code)):
            line = self._template.line(tag.start)
            self.additions.append(Addition(line, _indent(tag, written, before)))
            return blank
        filler = chr(_FIRST_FILLER + len(self._expressions))
        self._expressions.append(written)
        length = len(written.partition("\n")[0].rstrip("\r"))
        return filler * length + blank[length:]

    def _conditional(self, conditional: Conditional) -> str:
        for tag in conditional.tags:
            before, after = self._template.around(tag)
            if not before.strip() and not _is_bare(after):
                raise UnbalancedError
        taken = self._choices.get(conditional.question)
        if taken is None:
            taken, additions = self._template.undecided(conditional)
            self.additions += additions
        if taken is None or taken >= len(conditional.branches):
            return self._blank(conditional.start, conditional.end)
        branch = conditional.branches[taken]
        before = self._blank(conditional.start, branch.start)
        return before + self._branch(branch) + self._blank(branch.end, conditional.end)


def _entries(texts: list[str], line: int, indent: int) -> Iterator[Addition]:
    """What lines of one indent add. Items after a key are that key's own."""
    if texts[0].startswith("- "):
        yield Addition(line, indent, is_item=True)
    if keys := [_KEY.match(text) for text in texts if not text.startswith("- ")]:
        yield Addition(line, indent, tuple(key[1] for key in keys if key) if all(keys) else ())


def _indent(tag: Tag, written: str, before: str) -> int | None:
    if match := _GO_INDENT.search(tag.code):
        return int(match[2]) + (0 if match[1] or written.startswith("{{-") else len(before))
    # At the margin, it is the printed text that is indented.
    return len(before) if before and not before.strip() and written[2] != "-" else None


def _without_tags(text: str) -> str:
    return _ANY_TAG.sub(lambda tag: " " * len(tag[0]), text)


def _is_bare(text: str) -> bool:
    """Whether it holds nothing but tags and a comment."""
    return _without_tags(text).strip()[:1] in ("", "#")
