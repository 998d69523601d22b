"""All that a run has seen of a text. Another text with the same imprint gives the same result.

An imprint holds the answer to each question, and of the trees only what was read. Lines may
move, unless the result names one of them.
"""

import json
from collections.abc import Container
from functools import cache
from typing import Any, NamedTuple

from placement_lint.model.document import Document
from placement_lint.model.tree import Mapping, Node, Opaque, Scalar, Sequence
from placement_lint.sources.documents import Contents
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.text import QUESTIONS, Question, Text


class Imprint(NamedTuple):
    answers: str
    lines: int | None
    """A hash of the lines on which its keys and values start, if those may not move."""


class Imprints:
    """Thousands of texts are asked the same few `questions`, so an imprint gives their numbers.

    `pointed_into` are the paths of the texts of which a result gives a line.
    """

    def __init__(self, questions: str = "[]", pointed_into: Container[str | None] = ()) -> None:
        self._questions: list[Question] = [tuple(map(_from_data, q)) for q in json.loads(questions)]
        self._numbers = {question: number for number, question in enumerate(self._questions)}
        self._pointed_into = pointed_into

    def questions(self) -> str:
        return json.dumps([[*map(_as_data, question)] for question in self._numbers])

    def of(self, text: Text) -> Imprint | None:
        """None if any other text might give another result."""
        return self._imprint(text, text.path in self._pointed_into)

    def fits(self, text: Text, earlier: Imprint | None) -> bool:
        """Reads a copy of the text as the other was read, and compares what that leaves."""
        if earlier is None:
            return False
        text = text.unread_copy()
        for number, trees in json.loads(earlier.answers):
            name, *arguments = self._questions[number]
            documents = _documents(QUESTIONS[name](text, *arguments))
            for document, tree in zip(documents, trees, strict=False) if documents else ():
                _read_like(document.root, tree)
        return self._imprint(text, earlier.lines is not None) == earlier

    def _imprint(self, text: Text, has_lines: bool) -> Imprint | None:
        if text.was_read_whole:
            return None
        trees, answers = _Trees(), []
        for question, answer in text.answers.items():
            if not _is_flawless(answer):
                return None
            if (documents := _documents(answer)) or isinstance(answer, Contents):
                answer = [trees.imprint(document.root) for document in documents]
            answers.append((self._numbers.setdefault(question, len(self._numbers)), answer))
        return Imprint(json.dumps(answers), hash(tuple(trees.lines)) if has_lines else None)


def _as_data(argument: object) -> object:
    return {"terms": json.dumps(argument.terms)} if isinstance(argument, Vocabulary) else argument


def _from_data(data: Any) -> object:
    if isinstance(data, dict):
        return _vocabulary(data["terms"])
    return tuple(data) if isinstance(data, list) else data


@cache
def _vocabulary(terms: str) -> Vocabulary:
    return Vocabulary(**json.loads(terms))


def _documents(answer: object) -> list[Document]:
    """Those in an answer. Any other answer is plain data."""
    if isinstance(answer, Contents):
        return answer.documents
    return answer if isinstance(answer, list) and answer and type(answer[0]) is Document else []


def _is_flawless(answer: object) -> bool:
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
