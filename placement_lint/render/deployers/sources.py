"""Whether the git repository that a deployer names is this one.

A path that exists here is taken to be here, since forks and mirrors go by other URLs. For one that
does not, this tells a mistake from a path in another repository.
"""

import posixpath
import re
from collections.abc import Callable, Iterable
from functools import cached_property

from placement_lint.model.document import Field
from placement_lint.model.remote import without_secrets
from placement_lint.render.repository import Repository
from placement_lint.sources.snapshot import Snapshot

_REMOTE = re.compile(r"^\s*url = (\S+)", re.M)
_SCHEME_OR_USER = re.compile(r"^\w+://([^/:]*)(?::\d+(?=/))?|^[\w.-]+@")
BOOTSTRAP = "flux-system"
"""The source that `flux bootstrap` makes for the repository that it runs in."""


class Sources:
    """A source is a URL, or the name of one of Flux's source objects."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._first_use: dict[str, Field] = {}
        self.with_a_path_here: Callable[[], Iterable[str]] = list

    @cached_property
    def _own(self) -> set[str]:
        repository = self._repository
        config = _git_config(repository.snapshot, repository.top("."))
        return set(map(_key, (BOOTSTRAP, *_REMOTE.findall(config), *self.with_a_path_here())))

    def is_own(self, *sources: str) -> bool:
        return any(_key(source) in self._own for source in sources if source)

    def is_another(self, *sources: str) -> bool:
        """Whether we know this repository's own name, and the source has another."""
        own = {key.rpartition("/")[2] for key in self._own if "/" in key}
        names = {key.rpartition("/")[2] for key in map(_key, sources) if "/" in key}
        return bool(own and names) and own.isdisjoint(names)

    def first_use(self, source: str, at: Field) -> Field:
        """Another repository is one gap, however many paths lead into it."""
        return self._first_use.setdefault(source, at)


def _git_config(snapshot: Snapshot, top: str) -> str:
    """In a linked worktree or a submodule, `.git` is a file that says where the folder is."""
    folder = f"{top}/.git"
    if snapshot.is_file(folder):
        folder = posixpath.join(top, snapshot.text(folder).removeprefix("gitdir:").strip())
        folder = posixpath.join(folder, snapshot.text(f"{folder}/commondir").strip())
    return snapshot.text(posixpath.join(folder, "config"))


def _key(source: str) -> str:
    """The same for https and ssh, on any port."""
    bare = _SCHEME_OR_USER.sub(r"\1", without_secrets(source.strip().lower()))
    return bare.replace(":", "/").rstrip("/").removesuffix(".git")
