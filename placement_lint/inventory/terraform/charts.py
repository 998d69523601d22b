"""The Helm releases that make pools, in a root module that is given as nodes."""

from placement_lint.inventory.declarations import KINDS, WORDS
from placement_lint.model.options import Options
from placement_lint.render.helm.release import Release
from placement_lint.render.releases import render_releases
from placement_lint.render.request import Rendered, Request
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.snapshot import Snapshot
from placement_lint.terraform.environment import Environment

_POOL_KINDS = Vocabulary(kinds=KINDS)


def charts_with_pools(
    snapshot: Snapshot, environments: list[Environment], options: Options
) -> Rendered:
    def may_make_pools(release: Release) -> bool:
        """A chart that only wraps manifests gets them in its values."""
        templates = (snapshot.text(path) for path in release.files if "templates/" in path)
        values = (f"{route[-1]}: {at.source.raw}" for route, at in release.values.merged.walk())
        return any(map(_POOL_KINDS.names_placement, (*values, *templates)))

    request = Request(
        options.render,
        Vocabulary(WORDS, KINDS),
        cache_dir=options.cache_dir,
        keeps_results=not options.no_cache,
    )
    return render_releases(snapshot, environments, request, may_make_pools)
