"""The entry to rendering. It imports the renderers only for a tree that has work for them."""

import re

from placement_lint.model.document import Document
from placement_lint.render.request import KINDS, WORDS, Rendered, Request
from placement_lint.sources.scan import Scan
from placement_lint.sources.snapshot import Snapshot

_HELMFILE = re.compile(r"helmfile[^/]*(?:/[^/]+)?\.ya?ml$")


def render(snapshot: Snapshot, scan: Scan, request: Request) -> Rendered:
    """What the scanned files deploy. Raises `PlacementLintError` if `always` lacks a program."""
    deployers = [
        document
        for documents in scan.documents.values()
        for document in documents
        if document.kind in KINDS or document.group in WORDS
        if _has_layers(document) or (request.mode != "never" and _names_a_path(document))
    ]
    helmfiles = [path for path in scan.files if "helmfile" in path and _HELMFILE.search(path)]
    deployers += [document for path in helmfiles for document in snapshot.documents(path)]
    has_roots = request.mode != "never" and (
        scan.kustomizations or any(path.endswith("Chart.yaml") for path in scan.files)
    )
    if not deployers and not has_roots:
        return Rendered()

    from placement_lint.render.plan import Plan

    return Plan(snapshot, scan, request).carry_out(deployers)


def _has_layers(document: Document) -> bool:
    """Whether it may give a chart values from several places."""
    spec = document.top["spec"]
    if document.kind == "Application":
        return any(source["helm"] for source in (spec["source"], *spec["sources"].items()))
    return document.kind == "HelmRelease" and bool(spec["valuesFrom"])


def _names_a_path(document: Document) -> bool:
    source = document.top.at("spec.chart.spec.sourceRef.kind").raw
    return document.kind != "HelmRelease" or source == "GitRepository"
