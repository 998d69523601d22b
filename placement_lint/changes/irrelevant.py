"""Spares a commit hook both analyses, when the change cannot bear on placement."""

import os
import re

from placement_lint.engine.baseline import Baseline
from placement_lint.engine.registry import page_of
from placement_lint.engine.run import Run
from placement_lint.model.result import PlacementDiff, Result
from placement_lint.sources.revision import Revision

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


def idle_result(run: Run, revision: Revision) -> Result | None:
    """None unless the whole change is to documents and program code."""
    options = run.options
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
        or not all(os.path.lexists(run.snapshot.absolute(path)) for path in options.paths)
        or _has_earlier_nodes(run)
    ):
        return None
    if options.baseline:
        Baseline(run, options.baseline)  # A missing or broken one fails every run alike.
    return Result(
        rules=tuple(map(page_of, run.rules.values())),
        prefix=run.snapshot.prefix,
        diff=PlacementDiff(revision.label),
    )


def _has_earlier_nodes(run: Run) -> bool:
    """Whether nodes may have changed outside git. Any file but YAML may be a Terraform plan."""
    configured = (path for entry in run.config.clusters for path in entry.nodes)
    run.inventory(run.options.nodes)
    return (
        bool(run.options.nodes_before)
        or not all(path.endswith((".yaml", ".yml")) for path in configured)
        or run.has_plan
    )
