"""All that a run has seen of a text. Another text with the same imprint gives the same result.

An imprint holds the answer to each question, and of the trees only what was read. Lines may
move, unless the result names one of them.
"""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from placement_lint.model.document import Document
from placement_lint.model.tree import Mapping, Node, Opaque, Scalar, Sequence
from placement_lint.sources.documents import Contents
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.text import QUESTIONS, Question, Text

_WITH_TREES = ("contents", "as_template", "documents")


class Imprint(NamedTuple):
    answers: str
    lines: int
    """A hash of the lines on which its keys and values start."""


class Imprints:
    """Thousands of texts are asked the same few `questions`, so an imprint gives their numbers."""

    def __init__(self, questions: Iterable[list[Any]] = ()) -> None:
        self._questions: list[Question] = [tuple(map(_from_data, one)) for one in questions]
        self._numbers = {question: number for number, question in enumerate(self._questions)}

    def questions(self) -> list[list[Any]]:
        return [[*map(_as_data, question)] for question in self._numbers]

    def of(self, text: Text) -> Imprint | None:
        """None if any other text might give another result."""
        if text.was_read_whole:
            return None
        trees, answers = _Trees(), []
        for question, answer in text.answers.items():
            if question[0] in _WITH_TREES:
                if not _is_flawless(answer):
                    return None
                answer = [trees.imprint(document.root) for document in _documents(answer)]
            answers.append((self._numbers.setdefault(question, len(self._numbers)), answer))
        return Imprint(json.dumps(answers), hash(tuple(trees.lines)))

    def fits(self, text: Text, earlier: Imprint | None, lines_count: bool = False) -> bool:
        """Reads a copy of the text as the other was read, and compares what that leaves."""
        if earlier is None or text.refusal:
            return False
        text = Text(text.path, text.content)
        for number, trees in json.loads(earlier.answers):
            name, *arguments = self._questions[number]
            answer = QUESTIONS[name](text, *arguments)
            if name in _WITH_TREES:
                for document, tree in zip(_documents(answer), trees, strict=False):
                    _read_like(document.root, tree)
        own = self.of(text)
        return own == earlier if lines_count else own is not None and own.answers == earlier.answers


def _as_data(argument: object) -> object:
    return {"terms": json.dumps(argument.terms)} if isinstance(argument, Vocabulary) else argument


def _from_data(data: Any) -> object:
    if isinstance(data, dict):
        return _vocabulary(data["terms"])
    return tuple(data) if isinstance(data, list) else data


@cache
def _vocabulary(terms: str) -> Vocabulary:
    return Vocabulary(**json.loads(terms))


def _documents(answer: Contents | list[Document]) -> list[Document]:
    return answer.documents if isinstance(answer, Contents) else answer


def _is_flawless(answer: Contents | list[Document]) -> bool:
    """What is amiss with a text is told in its own words, and at its own lines."""
    if isinstance(answer, Contents) and (answer.errors or answer.gaps or answer.literal_parts):
        return False
    return not any(document.duplicates for document in _documents(answer))


class _Trees:
    """Those of one text, which may share nodes."""

    def __init__(self) -> None:
        self._numbers: dict[Node, int] = {}
        self.lines: list[int] = []

    def imprint(self, node: Node) -> object:
        """Its number if it was met before. Else its shape, with its content if that was read."""
        if node in self._numbers:
            return self._numbers[node]
        self._numbers[node] = len(self._numbers)
        self.lines.append(node.span.line)
        shape = "&" * node.shared + _shape(node)
        if isinstance(node, Opaque) or not node.was_read:
            return shape
        if isinstance(node, Scalar):
            return [shape, node.text] if node.value is node.text else [shape, node.text, node.value]
        if isinstance(node, Sequence):
            return [shape, [*map(self.imprint, node.items)]]
        self.lines += (key.line for key, _ in node.entries.values())
        return [shape, {name: self.imprint(value) for name, (_, value) in node.entries.items()}]


def _shape(node: Node) -> str:
    """What shows of a node without reading it."""
    if isinstance(node, Scalar):
        return node.style + ("~" if node.is_null else "w" if node.is_word else "t")
    if isinstance(node, Mapping):
        return "{" if node.flow else ":"
    return "?" if isinstance(node, Opaque) else "[" if node.flow else "-"


def _read_like(node: Node, imprint: object) -> None:
    if not isinstance(imprint, list):
        return
    inner = imprint[1]
    if type(node) is Scalar:
        node.was_read = True
    elif type(node) is Mapping and isinstance(inner, dict):
        for key, (_, value) in node.entries.items():
            _read_like(value, inner.get(key))
    elif type(node) is Sequence and isinstance(inner, list):
        for item, other in zip(node.items, inner, strict=False):
            _read_like(item, other)
