"""What kustomize and helm were given and what they printed, in all the states of one check."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from placement_lint.sources.text import Text

BUILT = "(built)"
"""The path of each document that kustomize prints."""


class Run(NamedTuple):
    """A file that is a `Text` is a copy of the repository's own."""

    program: str
    arguments: tuple[str, ...]
    files: Mapping[str, bytes | Text]
    links: Mapping[str, str]


class Outcome(NamedTuple):
    texts: list[str]
    failure: str = ""


@dataclass
class Runs:
    """Overlays repeat most of their base, so equal texts are kept once.

    A run goes by its key, and by its files too, since two checkouts may hold the same.
    """

    on_copies: dict[tuple[str, tuple[Text, ...]], Run] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    _texts: dict[str, str] = field(default_factory=dict)
    _printed: dict[tuple[str, str], Text] = field(default_factory=dict)

    @classmethod
    def of(cls, memory: dict[str, Any]) -> "Runs":
        runs: Runs = memory.setdefault("runs of programs", cls())
        return runs

    def remember(self, key: str, outcome: Outcome) -> Outcome:
        texts = [self._texts.setdefault(text, text) for text in outcome.texts]
        return self.outcomes.setdefault(key, outcome._replace(texts=texts))

    def printed(self, path: str, text: str) -> Text:
        if (path, text) not in self._printed:
            self._printed[path, text] = Text(path, text)
        return self._printed[path, text]
