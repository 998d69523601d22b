"""A file's content, or a printed document, that notes what is asked of it.

Code that needs less than the whole text asks a question here. A stored result then outlasts any
edit that leaves the answers alike.
"""

import hashlib
import json
import re
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from placement_lint.model.document import Document
from placement_lint.sources import relevance
from placement_lint.sources.documents import EVERYTHING, Contents, read_documents, read_template
from placement_lint.sources.relevance import Vocabulary

_Given = ParamSpec("_Given")
_Answer = TypeVar("_Answer")

Question = tuple[Any, ...]
"""The name of one of `QUESTIONS`, and then its arguments."""
QUESTIONS: dict[str, Callable[..., Any]] = {}

_GIT_CRYPT = b"\0GITCRYPT"


def decode_exactly(data: bytes) -> str:
    """Text as kubectl reads it, UTF-16 included. Bytes that are not text become U+FFFD."""
    return data.decode(json.detect_encoding(data), "replace")


def decode(data: bytes) -> str:
    """The text with a line feed for each lone carriage return, which ends a line in YAML too."""
    text = decode_exactly(data)
    return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _question(
    method: Callable[Concatenate["Text", _Given], _Answer],
) -> Callable[Concatenate["Text", _Given], _Answer]:
    name = method.__name__

    @wraps(method)
    def ask(text: "Text", *arguments: Any) -> Any:
        if (question := (name, *arguments)) not in text.answers:
            text.answers[question] = method(text, *arguments)  # type: ignore[call-arg]
        return text.answers[question]

    QUESTIONS[name] = ask
    return QUESTIONS[name]


class Text:
    """A file that cannot be read is empty, and its `refusal` is a clause that says why."""

    def __init__(self, path: str, content: bytes | str, refusal: str = "") -> None:
        self._text = content if isinstance(content, str) else decode(content)
        # Most files are their own text, and need not be held twice.
        is_plain = isinstance(content, bytes) and self._text.encode(errors="replace") == content
        self.path, self._content, self.refusal = path, self._text if is_plain else content, refusal
        self.answers: dict[Question, Any] = {}
        self.was_read_whole = bool(refusal)
        self.was_copied = False
        """Whether a program was given it."""
        self._scanned: Contents | None = None
        self._digest = f"refused: {refusal}" if refusal else ""

    @property
    def data(self) -> bytes:
        """Only for fixes, and for a program whose run the cache can repeat."""
        content = self._content
        return content.encode(errors="replace") if isinstance(content, str) else content

    @property
    def digest(self) -> str:
        self._digest = self._digest or digest_of(self.data)
        return self._digest

    def unread_copy(self) -> "Text":
        return Text(self.path, self._content, self.refusal)

    def is_searched_like(self, other: "Text") -> bool:
        """Whether it was only searched for some words, of which the other has the same."""
        return not (self.was_read_whole or self.was_copied) and all(
            name == "has_which" and other.has_which(*words) == found
            for (name, *words), found in self.answers.items()
        )

    def whole(self) -> str:
        self.was_read_whole = True
        return self._text

    @_question
    def is_locked(self) -> bool:
        """Whether git-crypt has encrypted it."""
        return isinstance(self._content, bytes) and self._content.startswith(_GIT_CRYPT)

    @_question
    def has(self, word: str) -> bool:
        return word in self._text

    @_question
    def has_which(self, words: tuple[str, ...]) -> list[str]:
        return [*filter(self._text.__contains__, words)]

    @_question
    def found(self, pattern: str) -> list[str]:
        """Each text that the pattern, or its one group, matches."""
        return [*filter(None, dict.fromkeys(re.findall(pattern, self._text)))]

    @_question
    def matches(self, pattern: str) -> bool:
        return re.search(pattern, self._text) is not None

    @_question
    def is_blank(self) -> bool:
        """Whether it has nothing but comments and separators."""
        return not re.search(r"(?m)^[ \r-]*+[^#\n]", self._text)

    @_question
    def has_directive(self) -> bool:
        return relevance.has_directive(self._text)

    @_question
    def has_word(self, vocabulary: Vocabulary) -> bool:
        return vocabulary.has_word(self._text)

    @_question
    def names_placement(self, vocabulary: Vocabulary) -> bool:
        return vocabulary.names_placement(self._text)

    @_question
    def names_support(self, vocabulary: Vocabulary) -> bool:
        return vocabulary.names_support(self._text)

    @_question
    def is_worth_parsing(self, vocabulary: Vocabulary) -> bool:
        return vocabulary.worth_parsing(self._text)

    @_question
    def contents(self, vocabulary: Vocabulary) -> Contents:
        contents = read_documents(self._text, self.path, vocabulary)
        if contents.documents and not self._scanned:
            self._scanned = contents
        return contents

    @_question
    def as_template(self, vocabulary: Vocabulary) -> Contents:
        return read_template(self._text, self.path, vocabulary)

    @_question
    def documents(self) -> list[Document]:
        """All that can be read. It shares those that `contents` has parsed."""
        return (self._scanned or self.contents(EVERYTHING)).every_document(self.path)
