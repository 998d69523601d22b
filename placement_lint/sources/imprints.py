"""All that a run has seen of a text. Another text with the same imprint gives the same result.

An imprint holds the answer to each question, and of the trees only what was read. It holds no
line numbers: whoever shows one must see to that.
"""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any

from placement_lint.model.document import Document
from placement_lint.model.tree import Mapping, Node, Scalar, Sequence
from placement_lint.sources.documents import Contents
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.text import QUESTIONS, Question, Text

_WITH_TREES = ("contents", "as_template", "documents")


class Imprints:
    """Thousands of texts are asked the same few `questions`, so an imprint gives their numbers."""

    def __init__(self, questions: Iterable[list[Any]] = ()) -> None:
        argument = cache(lambda text: Vocabulary(**json.loads(text)))
        self._questions: list[Question] = [
            tuple(_argument(part, argument) for part in question) for question in questions
        ]
        self._numbers = {question: number for number, question in enumerate(self._questions)}

    def questions(self) -> list[list[Any]]:
        return [[_as_data(part) for part in question] for question in self._numbers]

    def of(self, text: Text) -> str | None:
        """None if any other text might give another result."""
        if text.was_read_whole:
            return None
        seen: dict[Node, int] = {}
        answers = []
        for question, answer in text.answers.items():
            if question[0] in _WITH_TREES:
                if not _is_flawless(answer):
                    return None
                answer = [_imprint(document.root, seen) for document in _documents(answer)]
            answers.append((self._numbers.setdefault(question, len(self._numbers)), answer))
        return json.dumps(answers)

    def fits(self, text: Text, imprint: str | None) -> bool:
        """Reads a copy of the text as the other was read, and compares what that leaves."""
        if imprint is None or text.refusal:
            return False
        text = Text(text.path, text.content)
        for number, earlier in json.loads(imprint):
            name, *arguments = self._questions[number]
            answer = QUESTIONS[name](text, *arguments)
            if name in _WITH_TREES:
                for document, tree in zip(_documents(answer), earlier, strict=False):
                    _read_like(document.root, tree)
        return self.of(text) == imprint


def _as_data(argument: object) -> object:
    return (
        {"vocabulary": json.dumps(argument.terms)} if isinstance(argument, Vocabulary) else argument
    )


def _argument(data: Any, vocabulary: Any) -> object:
    if isinstance(data, dict):
        return vocabulary(data["vocabulary"])
    return tuple(data) if isinstance(data, list) else data


def _documents(answer: Contents | list[Document]) -> list[Document]:
    return answer.documents if isinstance(answer, Contents) else answer


def _is_flawless(answer: Contents | list[Document]) -> bool:
    """What is amiss with a text is told in its own words, and at its own lines."""
    if isinstance(answer, Contents) and (answer.errors or answer.gaps or answer.literal_parts):
        return False
    return not any(document.duplicates for document in _documents(answer))


def _imprint(node: Node, seen: dict[Node, int]) -> object:
    """Its number if it was met before. Else its shape, with its content if that was read."""
    if node in seen:
        return seen[node]
    seen[node] = len(seen)
    anchor = "&" if node.shared else ""
    if type(node) is Scalar:
        shape = anchor + node.style + ("~" if node.is_null else "w" if node.is_word else "t")
        if not node.was_read:
            return shape
        return [shape, node.text] if node.value is node.text else [shape, node.text, node.value]
    if type(node) is Mapping:
        shape = anchor + ("{" if node.flow else ":")
        if not node.was_read:
            return shape
        return [shape, {key: _imprint(value, seen) for key, (_, value) in node.entries.items()}]
    if type(node) is Sequence:
        shape = anchor + ("[" if node.flow else "-")
        return [shape, [_imprint(item, seen) for item in node.items]] if node.was_read else shape
    return anchor + "?"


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
