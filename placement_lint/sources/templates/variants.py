"""The documents that a template can make, one for each branch that bears on placement."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from placement_lint.model.document import Document
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.templates import opening
from placement_lint.sources.templates.masking import Masked, Template
from placement_lint.sources.templates.syntax import Branch, Conditional, UnbalancedError

MOST_BRANCHES = 32
_LONGEST = 1 << 18
_MOST_TAGS = 10_000

Read = Callable[[str], tuple[list[Document], bool]]
"""YAML to its documents, and whether all of it was valid."""

_Choices = tuple[tuple[tuple[str, ...], int], ...]
_Lines = tuple[int, int]
_SEPARATOR = re.compile(r"---(?![^\s#])")
_KEY_LINE = re.compile(r"([ -]*)[\w./\"'-]+:")


@dataclass
class LiteralParts:
    """It is `whole` if the template adds nothing but values."""

    documents: list[Document] = field(default_factory=list)
    whole: bool = False


def literal_parts(text: str, vocabulary: Vocabulary, read: Read) -> LiteralParts:
    """Each document assumes one branch. What the others may add is unknown in it."""
    if len(text) > _LONGEST or text.count("{") > _MOST_TAGS:
        return LiteralParts()
    try:
        template = Template(text)
    except UnbalancedError:
        return LiteralParts()
    ways: dict[_Choices, list[_Lines]] = {(): [(1, len(text))]}
    for choices, branch in _bearing(template.top, (), text, vocabulary):
        lines = (template.line(branch.start), template.line(branch.end))
        ways.setdefault(choices, []).append(lines)
    made: list[tuple[_Choices, Document]] = []
    whole = len(ways) == 1
    for choices, stretches in islice(ways.items(), MOST_BRANCHES + 1):
        try:
            masked = Masked(template, dict(choices), template.top)
            documents, is_whole = _variant(masked, read, bool(choices))
        except UnbalancedError:
            documents, is_whole = [], False
        whole &= is_whole
        made += ((choices, d) for d in documents if any(_overlap(d, s) for s in stretches))
    return LiteralParts([d for choices, d in made if not _is_refined(choices, d, made)], whole)


def _bearing(
    outer: Branch, assumed: _Choices, text: str, vocabulary: Vocabulary
) -> Iterator[tuple[_Choices, Branch]]:
    """The branches that name placement or stand in a placement field, with the way to each."""
    for part in (part for part in outer.parts if isinstance(part, Conditional)):
        for index, branch in enumerate(part.branches):
            body = text[branch.start : branch.end]
            if dict(assumed).get(part.question, index) == index and (
                vocabulary.names_placement(body) or vocabulary.has_word(_keys_above(text, branch))
            ):
                choices = tuple(dict.fromkeys((*assumed, (part.question, index))))
                yield choices, branch
                yield from _bearing(branch, choices, text, vocabulary)


def _keys_above(text: str, branch: Branch) -> str:
    """The keys under which its first line is indented."""
    body = text[branch.start : branch.end].split("\n")[1:]
    first = next((line for line in body if line.strip()[:1] not in "{%#"), "")
    level, keys = len(first) - len(first.lstrip(" -")), []
    for line in reversed(text[max(branch.start - 8000, 0) : branch.start].split("\n")):
        if (key := _KEY_LINE.match(line)) and len(key[1]) < level:
            level = len(key[1])
            keys.append(key[0])
    return " ".join(keys)


def _variant(masked: Masked, read: Read, is_branch: bool) -> tuple[list[Document], bool]:
    parsed, is_valid = read(masked.text)
    starts = [n for n, line in enumerate(masked.text.split("\n"), 1) if _SEPARATOR.match(line)]
    documents = []
    for document in parsed:
        root = opening.restore(document.root, masked, {})
        part = bisect_right(starts, root.span.line)
        for addition in masked.additions:
            if bisect_right(starts, addition.line) == part:
                opening.admit(root, addition)
        documents.append(Document(root, template="branch" if is_branch else "literal"))
    return documents, is_valid and not masked.additions


def _overlap(document: Document, lines: _Lines) -> bool:
    span = document.root.span
    return span.line <= lines[1] and lines[0] <= span.end_line


def _is_refined(
    choices: _Choices, document: Document, made: list[tuple[_Choices, Document]]
) -> bool:
    """Whether a way that assumes more has the same document."""
    span = document.root.span
    return any(
        set(choices) < set(more) and _overlap(other, (span.line, span.end_line))
        for more, other in made
    )
