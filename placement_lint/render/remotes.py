"""Finds in the cache what the repository names and does not hold, and keeps account of it."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from placement_lint.model.document import Field, is_literal
from placement_lint.model.gap import Gap, GapKind, in_order
from placement_lint.model.paths import download_of, join
from placement_lint.model.remote import Naming, Remote, RemoteUse
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.request import Rendered
from placement_lint.render.tracing import written
from placement_lint.sources.mounted import Mounted

if TYPE_CHECKING:
    from placement_lint.cache.downloads import Downloads, Entry

_DOWNLOAD = "Run `placement-lint download`."
_MIRROR = "Run `placement-lint download --mirror FROM=TO`: it takes only https, oci and ssh as is."
_BOTH_SIDES = "Run `placement-lint download` with the same --since."
_NO_SOURCE = (
    "See that the source it names is declared among the files that are checked, and run "
    "`placement-lint download`."
)
_UNKNOWN = "Define its variables in the repository, and run `placement-lint download`."
UNNAMED = (_NO_SOURCE, _UNKNOWN)
"""The remedies of the gaps that `download` alone cannot close."""
_INSECURE = re.compile(r"(?!https:|oci:|ssh:)\w[\w+]*://")


class Remotes:
    """What is `withheld` is taken as lacking, since the other side of a comparison lacks it."""

    def __init__(
        self, snapshot: Mounted, cache_dir: str | None, withheld: Collection[Naming] = ()
    ) -> None:
        self._snapshot = snapshot
        self._cache_dir = cache_dir
        self._withheld = withheld
        self._entries: dict[Remote, Entry | None] = {}
        self._folders: dict[tuple[str, str], str] = {}
        self._named_at: dict[str, Field] = {}
        self._uses: dict[tuple[Remote, Naming], RemoteUse] = {}

    @cached_property
    def _downloads(self) -> "Downloads":
        from placement_lint.cache.downloads import Downloads
        from placement_lint.cache.folder import cache_folder

        return Downloads(cache_folder(self._cache_dir))

    def path(self, remote: Remote, noun: str) -> str:
        """Where our copy is. Raises `NotRenderedError`, which calls it a `noun`, such as `base`."""
        kind: GapKind = "remote-chart" if noun in ("chart", "dependency") else "remote-base"

        def lacking(why: str, remedy: str) -> NotRenderedError:
            return NotRenderedError(kind, f"remote {noun} {remote}{why}", remote.at, remedy)

        if not remote.url:
            raise lacking(", whose source is not known", _NO_SOURCE)
        if not all(map(is_literal, (remote.source, remote.name, remote.version, remote.path))):
            raise lacking(", which is named with a variable", _UNKNOWN)
        if remote not in self._entries:
            self._entries[remote] = self._downloads.find(remote)
        entry, at = self._entries[remote], self._in_repository(remote.at)
        use = RemoteUse(replace(remote, at=at), None if entry is None else entry.digest)
        self._uses.setdefault((remote, use.naming), use)
        if entry is None:
            is_own = not download_of(remote.at.span.path)
            if use.naming in self._withheld and is_own:
                raise lacking("", _BOTH_SIDES)
            raise lacking("", _MIRROR if _INSECURE.match(remote.url) else _DOWNLOAD)
        if use.naming in self._withheld:
            raise lacking(", since the other side's version is not downloaded", _BOTH_SIDES)
        folder = self._mount(remote, entry)
        self._named_at.setdefault(folder, at)
        path = join(folder, remote.path or ".")
        if download_of(path) != folder or not self._snapshot.exists(path):
            reason = f"{remote.title} has no {remote.path}"
            raise NotRenderedError("missing-file", reason, remote.at, "Correct the path.")
        return path

    def _mount(self, remote: Remote, entry: "Entry") -> str:
        name = remote.name or remote.source.rpartition("/")[2].removesuffix(".git")
        if (name, entry.digest) not in self._folders:
            title = re.sub(r"[^\w.+ -]", "-", f"{name[:60]} {entry.receipt.resolved[:40]}".strip())
            self._folders[name, entry.digest] = self._snapshot.mount(title, entry)
        return self._folders[name, entry.digest]

    def _in_repository(self, at: Field) -> Field:
        source = written(at).field
        return self._named_at.get(download_of(source.span.path), source)

    def conclude(self, rendered: Rendered) -> None:
        """Say what was used, and put what is amiss in a download where that is named."""

        def in_repository(gap: Gap) -> Gap:
            if (at := self._named_at.get(download_of(gap.path or ""))) is None:
                return gap
            return replace(gap, path=at.span.path, line=at.span.line)

        rendered.gaps = list(in_order(map(in_repository, rendered.gaps)))
        rendered.unreadable = [u for u in rendered.unreadable if not download_of(u.at.span.path)]
        rendered.remotes = list(self._uses.values())
        resolved = {
            f"{remote.name or remote.source} {remote.version or '(newest)'} is {receipt.resolved}"
            for remote, entry in self._entries.items()
            if entry and (receipt := entry.receipt).resolved and not receipt.pinned
        }
        if resolved:
            rendered.notices.append(f"As last downloaded, {'; '.join(sorted(resolved))}.")
