"""The entry to rendering. It imports the renderers only for a tree that has work for them."""

import re

from placement_lint.render.request import KINDS, WORDS, Rendered, Request
from placement_lint.sources.scan import Scan
from placement_lint.sources.workspace import Workspace

_HELMFILE = re.compile(r"helmfile[^/]*(?:/[^/]+)?\.ya?ml$")


def render(workspace: Workspace, scan: Scan, request: Request) -> Rendered:
    """What the scanned files deploy. Raises `PlacementLintError` if `always` lacks a program."""
    deployers = [
        document
        for documents in scan.documents.values()
        for document in documents
        if document.kind in KINDS or document.group in WORDS
    ]
    helmfiles = [path for path in scan.files if "helmfile" in path and _HELMFILE.search(path)]
    deployers += [document for path in helmfiles for document in workspace.documents(path)]
    has_roots = request.mode != "never" and (
        scan.kustomizations or any(path.endswith("Chart.yaml") for path in scan.files)
    )
    if not deployers and not has_roots:
        return Rendered()

    from placement_lint.render.plan import Plan

    return Plan(workspace, scan, request).carry_out(deployers)
