"""A snapshot that notes what it is asked, so that another state can be asked the same."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from placement_lint.model.errors import PlacementLintError
from placement_lint.sources.snapshot import FileKind, RefusedFileError, Snapshot
from placement_lint.sources.text import Text, digest_of

Calls = dict[str, dict[str, str]]
"""For each of a snapshot's methods, and each path that it was given, the gist of its answer."""

OPEN = "open"
_REFUSALS = (OSError, RefusedFileError, PlacementLintError)
_UNSTEADY = "(it changed during the run)"


class Recording(Snapshot):
    def __init__(self, below: Snapshot) -> None:
        super().__init__(below.directory, below.buffers, below.memory)
        self._below = below
        self.calls: Calls = {}

    @property
    def opened(self) -> Mapping[str, Text]:
        return self._opened

    def holds_for(self, other: Snapshot) -> bool:
        """Whether the other agrees, but for files such as a README that were searched in vain."""
        paths = edited(other, self.calls)
        return paths is not None and all(
            self.open(p).is_searched_like(other.open(p)) for p in paths
        )

    def _call(self, method: str, path: str) -> Any:
        gists = self.calls.setdefault(method, {})
        answer, gist = _answer(self._below, method, path)
        if gists.setdefault(path, gist) != gist:
            gists[path] = _UNSTEADY
        if isinstance(answer, _REFUSALS):
            raise answer
        return answer

    def tracked(self, root: Path) -> Iterable[str]:
        return list(self._call("tracked", str(root)))

    def real(self, path: str) -> str:
        return str(self._call("real", path))

    def kind(self, path: str, follow: bool = False) -> FileKind | None:
        kind: FileKind | None = self._call("final kind" if follow else "kind", path)
        return kind

    def target(self, link: str) -> str:
        return str(self._call("target", link))

    def entries(self, folder: str) -> dict[str, FileKind]:
        return dict(self._call("entries", folder))

    def read_file(self, path: str) -> bytes:
        return bytes(self._call("read_file", path))

    def _open(self, path: str) -> Text:
        text: Text = self._call(OPEN, path)
        return text


def agrees(snapshot: Snapshot, calls: Calls) -> bool:
    return not any(_differences(snapshot, calls))


def edited(snapshot: Snapshot, calls: Calls) -> list[str] | None:
    """The opened files whose content differs. None if any other call ends otherwise."""
    paths = []
    for method, path in _differences(snapshot, calls):
        if method != OPEN:
            return None
        paths.append(path)
    return paths


def _differences(snapshot: Snapshot, calls: Calls) -> Iterator[tuple[str, str]]:
    for method, gists in calls.items():
        for path, gist in gists.items():
            if _answer(snapshot, method, path)[1] != gist:
                yield method, path


def _answer(snapshot: Snapshot, method: str, path: str) -> tuple[object, str]:
    try:
        match method:
            case "open":
                text = snapshot.open(path)
                return text, text.digest
            case "read_file":
                data = snapshot.read_file(path)
                return data, digest_of(data)
            case "entries":
                entries = snapshot.entries(path)
                return entries, digest_of(ascii(sorted(entries.items())).encode())
            case "tracked":
                files = sorted(snapshot.tracked(Path(path)))
                return files, digest_of(ascii(files).encode())
            case "kind" | "final kind":
                kind = snapshot.kind(path, follow=method == "final kind")
                return kind, kind or ""
            case _:
                found = snapshot.real(path) if method == "real" else snapshot.target(path)
                return found, found
    except _REFUSALS as refusal:
        return refusal, f"refused: {getattr(refusal, 'strerror', None) or refusal}"
