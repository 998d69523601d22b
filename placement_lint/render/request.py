"""What rendering is asked for, and what it gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from placement_lint.model.document import Document
from placement_lint.model.gap import Gap
from placement_lint.model.inputs import Unreadable, UnreadValue, UnrenderedRelease
from placement_lint.model.options import Mode, Progress
from placement_lint.model.record import record
from placement_lint.model.remote import Naming, RemoteUse
from placement_lint.model.version import KUBERNETES, Version
from placement_lint.sources.relevance import Vocabulary

if TYPE_CHECKING:
    from placement_lint.terraform.project import Project

REFERRED = ("ConfigMap", "Secret", "source.toolkit.fluxcd.io", "HelmChartConfig")
"""The scan must mark the files with these words, since a deployer may refer to their objects."""


@record
class Demand:
    """What decides whether a rendering can matter."""

    holds_placement: Callable[[str], bool]
    """Whether a file sets a placement field."""
    holds_nodes: Callable[[str], bool]
    """Whether a file declares nodes, or something that alters all pods."""
    nodes_known: bool = False
    """There are pools, so workloads with no placement fields matter too."""
    focus: frozenset[str] | None = None
    """The only files whose findings will be reported."""
    tells_cluster: Callable[[str], bool] = lambda path: False
    """Whether being deployed by a file may decide which cluster a workload joins."""


@record
class Request:
    mode: Mode
    vocabulary: Vocabulary
    excluded: Callable[[str], bool] = lambda path: False
    version_for: Callable[[Iterable[str], str], Version] = lambda files, destination: KUBERNETES
    """The version of the cluster that these files deploy to, or that is named."""
    progress: Progress | None = None
    cache_dir: str | None = None
    keeps_results: bool = False
    names_only: bool = False
    withheld: frozenset[Naming] = frozenset()
    terraform: "Project | None" = None


@dataclass(slots=True)
class Rendered:
    documents: list[Document] = field(default_factory=list)
    """Each has an origin. Its spans count lines of the output: only its traces may be shown."""
    replaced: Callable[[Document], bool] = lambda document: False
    """Whether `documents` stand for a scanned document, which then needs no check of its own."""
    included: set[str] = field(default_factory=set)
    """The files that some rendering read."""
    evaluated: set[str] = field(default_factory=set)
    """The templates whose output is among the documents."""
    passed_over: set[str] = field(default_factory=set)
    """The files of the renderings that were not made."""
    gaps: list[Gap] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)
    unread: list[UnreadValue] = field(default_factory=list)
    unrendered: list[UnrenderedRelease] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    about_gaps: list[str] = field(default_factory=list)
    """Those of `notices` that only sum up gaps."""
    remotes: list[RemoteUse] = field(default_factory=list)
    """All that was looked for in the cache."""
