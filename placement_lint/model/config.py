"""What `.placement-lint.yaml` says."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import field
from functools import cache
from typing import TYPE_CHECKING

from placement_lint.model.document import Field
from placement_lint.model.inputs import BlockKind
from placement_lint.model.record import record
from placement_lint.model.settings import Settings

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


@record
class ClusterEntry:
    """`nodes` are paths as reports show them."""

    at: Field
    name: str
    paths: tuple[str, ...]
    nodes: tuple[str, ...]
    complete: bool | None


@record
class Config:
    """`inside` turns a path as reports show it into one relative to the config's folder."""

    settings: Settings
    path: str | None = None
    inside: Callable[[str], str] = str
    exclude: tuple[str, ...] = ()
    rules: Mapping[str, str] = field(default_factory=dict)
    fields: Mapping[str, BlockKind] = field(default_factory=dict)
    clusters: tuple[ClusterEntry, ...] = ()

    def matcher(self, globs: Iterable[str]) -> Callable[[str], bool]:
        lines = ["**" if glob in (".", "./") else glob.removeprefix("./") for glob in globs]
        if not lines:
            return lambda path: False
        spec = patterns(lines)
        return lambda path: spec.match_file(self.inside(path))

    @property
    def is_excluded(self) -> Callable[[str], bool]:
        return cache(self.matcher(self.exclude))


def patterns(lines: list[str]) -> "GitIgnoreSpec":
    """A matcher for the syntax of `.gitignore`. Like git, it passes over bad patterns."""
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except ValueError:
            return False
        return True

    try:
        return GitIgnoreSpec.from_lines(lines)
    except ValueError:
        return GitIgnoreSpec.from_lines(filter(is_valid, lines))
