"""A pool that a change stops deploying is gone, though its file may stay behind."""

from dataclasses import replace

from placement_lint.changes.before_after import path_of
from placement_lint.clusters.site import deploying_files
from placement_lint.engine.analysis import Analysis
from placement_lint.model.pool import Pool
from placement_lint.sources.revision import Revision


def without_orphans(before: Analysis, after: Analysis, revision: Revision) -> Analysis:
    """Today's state, less the pools that a root used to include and that now stand on their own."""
    roots = {revision.name_today(_root(pool)) for pool in before.reading.extract.pools}
    inner = set(map(revision.name_today, before.reading.rendered.included)) - roots
    inner -= after.reading.rendered.passed_over
    orphans = [pool for pool in after.reading.extract.pools if _root(pool) in inner]
    # Where a root was deleted, its files may well be applied in some other way.
    if not orphans or not roots.isdisjoint(revision.deleted):
        return after
    files = frozenset((*map(_root, orphans), *map(path_of, orphans)))
    return Analysis(replace(after.run, left_out=files))


def _root(pool: Pool) -> str:
    return deploying_files(pool.at.document)[0]
