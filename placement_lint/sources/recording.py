"""A snapshot that notes what it is asked, so that another state can be asked the same."""

import hashlib
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

from placement_lint.model.document import Document
from placement_lint.model.errors import PlacementLintError
from placement_lint.sources.snapshot import FileKind, RefusedFileError, Snapshot

Answers = dict[str, dict[str, str]]
"""For each of a snapshot's methods, and each path that it was given, the gist of its answer."""

_REFUSALS = (OSError, RefusedFileError, PlacementLintError)
_UNSTEADY = "(it changed during the run)"


class Recording(Snapshot):
    def __init__(self, below: Snapshot) -> None:
        super().__init__(below.directory, below.buffers, below.memory)
        self._below = below
        self.answers: Answers = {}

    def _ask(self, question: str, path: str) -> Any:
        gists = self.answers.setdefault(question, {})
        answer, gist = _answer(self._below, question, path)
        if gists.setdefault(path, gist) != gist:
            gists[path] = _UNSTEADY
        if isinstance(answer, _REFUSALS):
            raise answer
        return answer

    def tracked(self, root: Path) -> Iterable[str]:
        return list(self._ask("tracked", str(root)))

    def real(self, path: str) -> str:
        return str(self._ask("real", path))

    def kind(self, path: str, follow: bool = False) -> FileKind | None:
        kind: FileKind | None = self._ask("final kind" if follow else "kind", path)
        return kind

    def target(self, link: str) -> str:
        return str(self._ask("target", link))

    def entries(self, folder: str) -> dict[str, FileKind]:
        return dict(self._ask("entries", folder))

    def read_file(self, path: str) -> bytes:
        return bytes(self._ask("read_file", path))


class Watched(Recording):
    """Records one part of a run, and shares parsed files with the rest.

    It does not record the parsing of the files in `but`, whose text the caller has.
    """

    def __init__(self, below: Snapshot, but: Container[str]) -> None:
        super().__init__(below)
        self._but = but

    def documents(self, path: str) -> list[Document]:
        if path not in self._but and path not in self.answers.get("read_file", ()):
            self.text(path)
        return self._below.documents(path)


def agrees(snapshot: Snapshot, answers: Answers, first: Iterable[str] = ()) -> bool:
    """Whether it gives these answers. The files that are likeliest to differ are read `first`."""
    read = answers.get("read_file", {})
    likeliest = {"read_file": {path: read[path] for path in first if path in read}}
    return all(
        _answer(snapshot, question, path)[1] == gist
        for some in (likeliest, answers)
        for question, gists in some.items()
        for path, gist in gists.items()
    )


def _answer(snapshot: Snapshot, question: str, path: str) -> tuple[object, str]:
    try:
        match question:
            case "read_file":
                data = snapshot.read_file(path)
                return data, _digest(data)
            case "entries":
                entries = snapshot.entries(path)
                return entries, _digest(ascii(sorted(entries.items())).encode())
            case "tracked":
                files = sorted(snapshot.tracked(Path(path)))
                return files, _digest(ascii(files).encode())
            case "kind" | "final kind":
                kind = snapshot.kind(path, follow=question == "final kind")
                return kind, kind or ""
            case _:
                found = snapshot.real(path) if question == "real" else snapshot.target(path)
                return found, found
    except _REFUSALS as refusal:
        return refusal, f"refused: {getattr(refusal, 'strerror', None) or refusal}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
