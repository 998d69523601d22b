"""Spares a commit hook both analyses, when the change cannot bear on placement."""

import re

from placement_lint.engine.baseline import Baseline
from placement_lint.engine.reading import given_nodes, read_nodes
from placement_lint.engine.registry import page_of, rules_in_force
from placement_lint.model.config import Config
from placement_lint.model.options import Options
from placement_lint.model.pool import Inventories
from placement_lint.model.result import PlacementDiff, Result
from placement_lint.sources.revision import Revision
from placement_lint.sources.scope import Scope
from placement_lint.sources.snapshot import Snapshot

# Named by what cannot matter, since a kustomization may read a file of any name.
_INERT = re.compile(
    r"\.(md|mdx|rst|adoc|png|jpe?g|gif|svg|ico|pdf|html|s?css|lock|mod|sum|sql|proto"
    r"|go|py|[jt]sx?|java|kt|rb|rs|c|cc|cpp|h|cs|php|sh)$"
    r"|(^|/)(Dockerfile|Makefile|LICENSE|CODEOWNERS|OWNERS)$"
)
# Code that makes nodes, as with Pulumi, may be the one sign that a selected label exists.
_DECLARING = re.compile(rb"labels|taint|node.?(pool|group)", re.I)
_PROSE = (".md", ".mdx", ".rst", ".adoc")


def is_inert(path: str) -> bool:
    return bool(_INERT.search(path)) and "templates/" not in path


def irrelevant_result(revision: Revision, options: Options, config: Config) -> Result | None:
    """None unless the whole change is to documents and program code."""
    snapshot = revision.current
    paths = {*revision.changed, *revision.deleted, *revision.renamed}
    if (
        not options.shortcuts
        or options.with_explanation
        or options.write_baseline
        or options.cluster
        or not all(map(is_inert, paths))
        or any(
            _DECLARING.search(data) and not path.endswith(_PROSE)
            for path, data in revision.replaced.items()
        )
        or not paths.isdisjoint(options.paths)
        or not all(map(snapshot.exists, options.paths))
        or _has_earlier_nodes(snapshot, options, config)
    ):
        return None
    if options.baseline:
        Baseline(Scope(snapshot, ()), options.baseline)  # A broken one fails every run alike.
    return Result(
        rules=tuple(map(page_of, rules_in_force(options, config).on.values())),
        prefix=snapshot.prefix,
        diff=PlacementDiff(revision.label),
    )


def _has_earlier_nodes(snapshot: Snapshot, options: Options, config: Config) -> bool:
    """Whether nodes may have changed outside git. Any file but YAML may be a Terraform plan."""
    configured = (path for entry in config.clusters for path in entry.nodes)
    given = read_nodes(snapshot, given_nodes(options.nodes, options), Inventories())
    return (
        bool(options.nodes_before)
        or not all(path.endswith((".yaml", ".yml")) for path in configured)
        or given.has_plan
    )
