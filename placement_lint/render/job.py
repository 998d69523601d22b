"""One rendering to be made, and what came of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from placement_lint.model.document import Document, Field, Origin
from placement_lint.model.tree import Mapping
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.repository import Repository
from placement_lint.render.runner import Runner
from placement_lint.render.runs import Runs
from placement_lint.render.tracing import Site
from placement_lint.sources.documents import EVERYTHING
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.text import Text


class Reader:
    """Parses what the programs print. A text that many renderings share is parsed once.

    `repository` is the state of the files that is being rendered.
    """

    def __init__(self, vocabulary: Vocabulary, repository: Repository) -> None:
        self.vocabulary = vocabulary
        self.repository = repository
        self.started: dict[object, Any] = {}
        """What jobs that run a program on the same input have to share, by that input."""
        self.printed = Runs.of(repository.snapshot.memory).printed

    def read(self, printed: Text, origin: Origin, whole: bool = False) -> list[Document]:
        """The documents that may bear on placement; if `whole`, all of them."""
        contents = printed.contents(EVERYTHING if whole else self.vocabulary)
        for error in contents.errors:
            reason = f"the output of {printed.path} is not valid ({error.problem})"
            raise NotRenderedError("failed-build", reason)
        objects = (found for found in contents.documents if type(found.root) is Mapping)
        return [Document(found.root, found.duplicates, None, origin) for found in objects]


@dataclass(eq=False)
class Output:
    """`texts` are the printed documents, each with the path of the file that it came from."""

    documents: list[Document]
    texts: Sequence[Text] = ()
    parse: Callable[[Text], list[Document]] = lambda text: []
    consumed: list[Field] = field(default_factory=list)
    """The fields of other documents that the output stands for, such as inline values."""
    patches: dict[tuple[str, int], bool] = field(default_factory=dict)
    """Whether each patch with placement fields met an object, by its file and line."""
    releases: list[Origin] = field(default_factory=list)
    """Each run of helm that went into it, if that had the whole chart."""
    _found: dict[tuple[str, str], list[Document]] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, texts: Iterable[tuple[str, str]], origin: Origin, reader: Reader) -> "Output":
        printed = [reader.printed(path, text) for path, text in texts]
        documents = [found for text in printed for found in reader.read(text, origin)]
        return cls(documents, printed, lambda text: reader.read(text, origin, True))

    def named(self, kind: str, name: str) -> list[Document]:
        """The objects of that kind and name, whether or not they bear on placement."""

        def among(documents: Iterable[Document]) -> list[Document]:
            return [found for found in documents if found.kind == kind and found.name == name]

        return among(self.documents) or among(self.having(f"kind: {kind}", name))

    def having(self, word: str, other: str = "") -> list[Document]:
        """All objects of the texts that have the words."""
        if (word, other) not in self._found:
            likely = (text for text in self.texts if text.has(word) and text.has(other))
            self._found[word, other] = [found for text in likely for found in self.parse(text)]
        return self._found[word, other]


class Job(ABC):
    site: Site
    entry: str
    """The file that is rendered: a kustomization, a chart's values for an environment."""
    files: frozenset[str]
    """All that it reads, and that its output stands for."""
    programs: tuple[str, ...] = ()
    refusal: NotRenderedError | None = None
    """Why it cannot be run, if that is known beforehand."""
    missing: Sequence[NotRenderedError] = ()
    """Why each piece that it does without cannot be had. Each has its `at`."""
    inline: Sequence[Field] = ()
    """The patches and values that a deploying object adds."""

    @abstractmethod
    def start(self, runner: Runner, reader: Reader) -> Callable[[], Output]:
        """Set the program going, and return what waits for it. Both raise `NotRenderedError`."""

    def below(self) -> Iterable["Job"]:
        """The parts that are worth rendering on their own, when the program fails on the whole."""
        return ()
