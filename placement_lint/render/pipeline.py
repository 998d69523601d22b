"""The entry to rendering. It imports the renderers only for a tree that has work for them."""

from collections.abc import Callable

from placement_lint.render.deployers.kinds import DEPLOYERS, kind_of
from placement_lint.render.request import Demand, Rendered, Request
from placement_lint.sources.scan import Scan
from placement_lint.sources.snapshot import Snapshot


def renderer(snapshot: Snapshot, scan: Scan, request: Request) -> Callable[[Demand], Rendered]:
    """Gives what the scanned files deploy, as far as that can matter to a demand.

    For a wider demand it renders only what it had put off. It raises `PlacementLintError` if
    `always` lacks a program.
    """
    written = (document for documents in scan.documents.values() for document in documents)
    objects = [document for document in written if kind_of(document)]
    files = {kind: paths for kind in DEPLOYERS if (paths := kind.paths_in(scan))}
    has_roots = request.mode != "never" and (
        scan.kustomizations or any(path.endswith("Chart.yaml") for path in scan.files)
    )
    deploying = (
        not kind.needs or snapshot.open(path).has_which(kind.needs)
        for kind, paths in files.items()
        for path in paths
    )
    if not (objects or has_roots or any(deploying)):
        return lambda demand: Rendered()

    from placement_lint.render.states import Renderer

    return Renderer(snapshot, scan, request, objects, files).render
