"""Follows the paths that files name, and refuses those that leave their repository."""

import os
from collections.abc import Collection
from copy import copy
from functools import cache, cached_property
from pathlib import Path

from placement_lint.cache.results import Results
from placement_lint.model.document import Document, Field
from placement_lint.model.paths import download_of, parent
from placement_lint.model.remote import Naming
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.remotes import Remotes
from placement_lint.render.runner import Runner
from placement_lint.sources.embedded import embedded_documents
from placement_lint.sources.mounted import Mounted
from placement_lint.sources.scan import Scan
from placement_lint.sources.snapshot import Snapshot, repository_root

_MOST_STEPS = 50


class Repository:
    """Takes and gives paths as the snapshot shows them."""

    def __init__(
        self,
        snapshot: Snapshot,
        scan: Scan,
        cache_dir: str | None = None,
        withheld: Collection[Naming] = (),
        results: Results | None = None,
    ) -> None:
        self.snapshot = snapshot = Mounted(snapshot)
        self.remotes = Remotes(snapshot, cache_dir, withheld)
        self.scan = scan
        self.results = results or Results()
        self.aliases: dict[str, str] = {}
        """What each name that led through a link stands for, both as absolute paths."""
        self.real = cache(self._real)
        self.objects = cache(self._objects)
        self.embedded = cache(embedded_documents)
        self.is_folder = cache(self._is_folder)
        self.shown = cache(self._shown)
        self._kind = cache(snapshot.kind)
        self._listing = cache(snapshot.listing)
        self._tops = cache(self._find_tops)
        self._resolved: dict[tuple[str, str], str | None] = {}
        self._checkout = cache(self._find_checkout)
        self._directory = self.real(".")

    def with_files_of(self, snapshot: Snapshot, scan: Scan) -> "Repository":
        """Paths lead where they do in this one, and files hold what they do in the snapshot."""
        other = copy(self)
        other.snapshot, other.scan = self.snapshot.over(snapshot), scan
        other.objects = cache(other._objects)
        return other

    def runner(self) -> Runner:
        return Runner(self.results, self.snapshot.memory)

    def _real(self, path: str) -> str:
        """Each folder on the way is looked at once, and not for each file below it."""
        folder, name = os.path.split(path)
        if name in ("", ".", "..") or path.count("/") > _MOST_STEPS or self._kind(path) == "link":
            return self.snapshot.real(path)
        return os.path.join(self.real(folder or "."), name)

    def _find_checkout(self, folder: str) -> Path | None:
        if download := download_of(folder):
            return Path(self.real(download))
        try:
            return repository_root(Path(self.real(folder)))
        except OSError as error:
            raise NotRenderedError(
                "failed-build", f"{folder} cannot be opened ({error.strerror})"
            ) from None

    def _objects(self, path: str, kind: str) -> list[Document]:
        """A file's objects of one kind. A file that cannot have any is not parsed."""
        text = self.snapshot.open(path)
        if path not in self.scan.documents and not text.has(kind):
            return []
        return [document for document in text.documents() if document.kind == kind]

    def _shown(self, absolute: str) -> str:
        return os.path.relpath(absolute, self._directory).replace(os.sep, "/")

    @cached_property
    def _vetted(self) -> dict[str, str]:
        """What the scan has read, by absolute path. It spares most references a system call."""
        refused = {entry.at.span.path for entry in self.scan.unreadable}
        paths = [path for path in self.scan.files if path not in refused]
        paths += map(parent, self.scan.kustomizations)
        return {os.path.normpath(os.path.join(self._directory, path)): path for path in paths}

    @cached_property
    def _scanned_folder(self) -> str:
        """Stands in for the top of a tree that is in no repository."""
        common = os.path.commonpath([*map(os.path.dirname, self._vetted)] or [self._directory])
        if Path(common).is_relative_to(self._directory):
            return self._directory
        return os.path.commonpath([self.real(parent(path)) for path in self.scan.paths])

    def top(self, folder: str) -> str:
        """The absolute path of the repository that holds a folder."""
        return str(self._checkout(folder) or self._scanned_folder)

    def resolve(self, folder: str, name: str, at: Field) -> str | None:
        """The regular file or folder that `name` means in `folder`; None if there is none.

        Raises `NotRenderedError` if it lies outside the repository.
        """
        if (folder, name) not in self._resolved:
            self._resolved[folder, name] = self._resolve(folder, name, at)
        return self._resolved[folder, name]

    def _resolve(self, folder: str, name: str, at: Field) -> str | None:
        if "\0" in name:
            return None
        location = os.path.normpath(os.path.join(self.real(folder), name))
        if location in self._vetted:
            return self._vetted[location]
        named, location = location, self.real(location)
        if named != location:
            self.aliases[named] = location
        if not Path(location).is_relative_to(self.top(folder)):
            if self._checkout(folder) is None:
                reason = f"{name} is outside the folder being checked"
                raise NotRenderedError("missing-file", reason, at)
            remedy = "Keep what it needs inside the repository, or exclude it in the config."
            raise NotRenderedError("unreadable", f"{name} leads out of the repository", at, remedy)
        return self.shown(location) if self._kind(location) in ("file", "folder") else None

    def resolve_from_top(self, name: str, at: Field) -> str | None:
        """What a deploying object, written at `at`, means by a path from the top of its source.

        A tree may be kept in a folder of a larger repository, so each folder on the way down to
        the object is tried as the top.
        """
        found = (
            self.resolve(top, name.lstrip("/"), at) for top in self._tops(parent(at.span.path))
        )
        return next(filter(None, found), None)

    def _find_tops(self, folder: str) -> list[str]:
        top, here = Path(self.top(folder)), Path(self.real(folder))
        below = [path for path in reversed(here.parents) if top in path.parents]
        return [self.shown(str(path)) for path in (top, *below, here)]

    def _is_folder(self, path: str) -> bool:
        return path not in self.scan.manifests and self.snapshot.is_folder(path)

    def listing(self, folder: str) -> list[str]:
        try:
            return self._listing(folder)
        except OSError as error:
            raise NotRenderedError(
                "failed-build", f"{folder} cannot be listed ({error.strerror})"
            ) from None
