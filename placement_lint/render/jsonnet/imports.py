"""Finds what a jsonnet file imports, as `jsonnet -J` and Tanka would, inside the repository."""

import os
import re
from functools import cache
from pathlib import Path

from placement_lint.model.paths import join, parent
from placement_lint.sources.file_names import is_noise
from placement_lint.sources.snapshot import Snapshot, repository_root

_IMPORT = re.compile(r"""\bimport(?:str|bin)?\s*@?(["'])([^"'\n\0]+)\1""")
_PROJECT_MARKS = ("tkrc.yaml", "jsonnetfile.json")


class Imports:
    """`folder` is one of the repository, which may be another than the one being checked."""

    def __init__(self, snapshot: Snapshot, folder: str) -> None:
        self._snapshot = snapshot
        here, own = Path(snapshot.real(folder)), Path(snapshot.real(str(snapshot.root)))
        self._top = own if here.is_relative_to(own) else repository_root(here) or here
        # A text block would keep the carriage returns of a checkout on Windows.
        self.text = cache(lambda path: snapshot.text(path).replace("\r\n", "\n"))
        self._file = cache(self._find_file)
        self._libraries = cache(self._find_libraries)

    def resolve(self, entry: str, folder: str, name: str) -> str | None:
        """The file that `name` means in `folder`, while `entry` is evaluated."""
        places = (folder, *self._libraries(parent(entry)))
        return next(filter(None, (self._file(join(place, name)) for place in places)), None)

    def own_files(self, entry: str) -> list[str]:
        """It and all that it can import, less vendored code. An import is always a literal."""
        found = [entry]
        for path in found:
            for _, name in _IMPORT.findall(self.text(path)):
                other = self.resolve(entry, parent(path), name)
                if other and other not in found and not is_noise(other):
                    found.append(other)
        return found

    def _find_file(self, path: str) -> str | None:
        if "\0" in path or not Path(real := self._snapshot.real(path)).is_relative_to(self._top):
            return None
        # Under its own name, which jsonnet-bundler's links hide.
        own = os.path.relpath(real, self._snapshot.real(".")).replace(os.sep, "/")
        return own if self._snapshot.is_file(own) else None

    def _find_libraries(self, folder: str) -> tuple[str, ...]:
        """Tanka's search path, strongest first. It also serves jsonnet-bundler's `-J vendor`."""
        depth = len(Path(self._snapshot.real(folder)).parts) - len(self._top.parts)
        above = [join(folder, "../" * steps or ".") for steps in range(depth + 1)]
        roots = (f for mark in _PROJECT_MARKS for f in above if self._file(join(f, mark)))
        root = next(roots, above[-1] if above else folder)
        return folder, join(root, "lib"), join(folder, "vendor"), join(root, "vendor"), root
