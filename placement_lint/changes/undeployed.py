"""A pool that a change stops deploying is gone, though its file may stay behind."""

from placement_lint.changes.before_after import path_of
from placement_lint.engine.analysis import Analysis
from placement_lint.engine.pipeline import analyse
from placement_lint.model.origins import deploying_files
from placement_lint.model.pool import Pool
from placement_lint.sources.revision import Revision


def without_undeployed(before: Analysis, after: Analysis, revision: Revision) -> Analysis:
    """Today's state, less the pools that a root used to include and that now stand on their own."""
    roots = {revision.name_today(_root(pool)) for pool in before.extract.pools}
    inner = set(map(revision.name_today, before.rendered.included)) - roots
    inner -= after.rendered.passed_over
    undeployed = [pool for pool in after.extract.pools if _root(pool) in inner]
    # Where a root was deleted, its files may well be applied in some other way.
    if not undeployed or not roots.isdisjoint(revision.deleted):
        return after
    files = frozenset((*map(_root, undeployed), *map(path_of, undeployed)))
    return analyse(after.scope.snapshot, after.options, after.config, after.nodes, files)


def _root(pool: Pool) -> str:
    return deploying_files(pool.at.document)[0]
