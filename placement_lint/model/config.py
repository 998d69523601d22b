"""What `.placement-lint.yaml` says."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import field
from functools import cache
from typing import TYPE_CHECKING

from placement_lint.model.document import Field
from placement_lint.model.gap import Gap
from placement_lint.model.inputs import BlockKind
from placement_lint.model.options import TerraformChoice
from placement_lint.model.record import record
from placement_lint.model.settings import Settings
from placement_lint.model.version import Version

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
    version: Version | None = None
    terraform: TerraformChoice = TerraformChoice()


@record
class AcceptedGaps:
    """With no `kind`, of any kind. With no `paths`, anywhere."""

    kind: str
    paths: tuple[str, ...]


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
    accepted_gaps: tuple[AcceptedGaps, ...] = ()
    excluded_at: tuple[Field, ...] = ()

    def matcher(self, globs: Iterable[str]) -> Callable[[str], bool]:
        lines = ["**" if glob in (".", "./") else glob.removeprefix("./") for glob in globs]
        if not lines:
            return lambda path: False
        spec = patterns(lines)
        return lambda path: spec.match_file(self.inside(path))

    @property
    def is_excluded(self) -> Callable[[str], bool]:
        return cache(self.matcher(self.exclude))

    def files_of(self, entry: ClusterEntry) -> Callable[[str], bool]:
        """Whether a file goes to that cluster, or to any of those that its pattern makes."""
        return self.matcher(glob.replace("{cluster}", "*") for glob in entry.paths)

    def accepted(self, gaps: Iterable[Gap]) -> tuple[Gap, ...]:
        entries = [(entry, self.matcher(entry.paths)) for entry in self.accepted_gaps]
        return tuple(
            gap
            for gap in gaps
            if any(
                entry.kind in ("", gap.kind)
                and (not entry.paths or any(map(covers, filter(None, (gap.path, gap.cause)))))
                for entry, covers in entries
            )
        )

    def version_finder(self) -> Callable[[Iterable[str], str], Version]:
        """Gives the oldest Kubernetes version among the clusters that some files deploy to.

        A cluster that the destination names is the only one.
        """
        usual, own = self.settings.version, any(entry.version for entry in self.clusters)
        clusters = [
            (entry.version or usual, self.files_of(entry))
            for entry in (self.clusters if own else ())
        ]
        named = {entry.name: entry.version for entry in self.clusters}
        return lambda files, destination: (
            named.get(destination)
            or min(
                (version for file in files for version, takes in clusters if takes(file)),
                default=usual,
            )
        )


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
