"""From a run's paths to the model: scan, render, extract."""

import os
import posixpath
from collections.abc import Callable
from functools import cache

from placement_lint.engine import config
from placement_lint.engine.run import Run
from placement_lint.inventory import declarations as pools
from placement_lint.inventory.declarations.registry import POOL_FILE_KIND
from placement_lint.model.document import Document
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.gap import Gap, Skipped
from placement_lint.model.pool import Inventory
from placement_lint.model.record import record
from placement_lint.render.deployers.kinds import KINDS, WORDS
from placement_lint.render.pipeline import render
from placement_lint.render.request import Rendered, Request
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.scan import Scan, scan
from placement_lint.sources.walk import is_noise
from placement_lint.workloads import objects
from placement_lint.workloads.extraction import Extract, Extractor, vocabulary
from placement_lint.workloads.kustomizations import Kustomizations
from placement_lint.workloads.layers import in_kustomized_namespace

IGNORE_MARK = "placement-lint:"
OPENSHIFT_MARKS = ("openshift.io", "openshift-")
_APPLICATION_SET = "\nkind: ApplicationSet"


@record
class Reading:
    scan: Scan
    rendered: Rendered
    extract: Extract
    pool_files: list[Inventory]
    """Our own pool files, where the tree holds any."""
    gaps: list[Gap]
    skipped: list[Skipped]


def read(run: Run) -> Reading:
    options = run.options
    words = vocabulary(run.config.fields, KINDS, WORDS, options.shortcuts)
    excluded = _exclusions(run)
    # A hook names every staged file, also those that a walk leaves out.
    noise = [path for path in options.paths if options.context and is_noise(path)]
    targets = [path for path in options.paths if path not in noise]
    if options.context:
        # A named template only picks what to render: it need not be YAML.
        targets = [path for path in targets if not _is_template(run, path)] + [options.context]
    marks = (IGNORE_MARK, _APPLICATION_SET, *OPENSHIFT_MARKS)
    found = scan(run.snapshot, targets, words, excluded, options.progress, marks)
    kustomizations = Kustomizations(run.snapshot, found.kustomizations)
    extractor = Extractor(run.config.fields, run.settings.version, kustomizations)
    written = [document for documents in found.documents.values() for document in documents]
    rendered = render(
        run.snapshot, found, _request(run, words, extractor, written, excluded, found)
    )
    documents = [document for document in written if not rendered.replaced(document)]
    pool_files = _pool_files([d for d in documents if d.kind == POOL_FILE_KIND])
    documents = [document for document in documents if document not in pool_files]
    defaults = [d for d in written if d.path.endswith("values.yaml") and rendered.replaced(d)]
    extract = extractor.extract(documents + rendered.documents, defaults)
    if run.settings.reserved:
        extract.workloads = [in_kustomized_namespace(w, kustomizations) for w in extract.workloads]
    templates = {path for path in rendered.included if "templates/" in path}
    gaps = [gap for gap in found.gaps if not (gap.path in templates and gap.kind == "template")]
    gaps += rendered.gaps
    said = {gap.path for gap in gaps}
    gaps += (gap for gap in extract.gaps if gap.path not in said)
    reason = "not rendered: an ApplicationSet"
    for path in found.marked[_APPLICATION_SET] if options.render != "never" else ():
        gaps.append(Gap("not-evaluated", path, 1, reason, "Check its Applications too."))
    skipped = {gap.as_skipped for gap in gaps}
    skipped |= {Skipped(path, "vendored or test data") for path in noise}
    return Reading(found, rendered, extract, list(pool_files.values()), gaps, sorted(skipped))


def _is_template(run: Run, path: str) -> bool:
    return path.lower().endswith((".tpl", ".gotmpl")) and run.snapshot.absolute(path).is_file()


def _pool_files(documents: list[Document]) -> dict[Document, Inventory]:
    if not documents:
        return {}
    from placement_lint.inventory.pool_file.format import pool_file_pools

    return {d: inventory for d in documents if (inventory := pool_file_pools(d)) is not None}


def _exclusions(run: Run) -> Callable[[str], bool]:
    """The config's `exclude`, our own files, and inventories that may not be quoted."""
    given = run.inventory(run.options.nodes).pools
    own = {pool.at.span.path for pool in given if not pool.at.document.quotable}
    own |= {path for path in (run.config.path, run.options.baseline) if path} | run.left_out
    is_untracked = _untracked(run)
    return lambda path: (
        path in own
        or posixpath.basename(path) in config.NAMES
        or run.is_excluded(path)
        or is_untracked(path)
    )


def _untracked(run: Run) -> Callable[[str], bool]:
    snapshot, root = run.snapshot, run.repository
    if not run.options.tracked_only:
        return lambda path: False
    if root is None:
        raise PlacementLintError("--tracked-only needs a git repository")
    kept = {os.path.normpath(root / name) for name in snapshot.tracked(root)}
    directory = str(snapshot.directory)
    return lambda path: os.path.normpath(os.path.join(directory, path)) not in kept


def _alters_all_pods(document: Document) -> bool:
    if not objects.is_object(document):
        return pools.declares_nodes(document)
    annotations = document.top.at("metadata.annotations").entries()
    return document.kind in ("Scheduler", "RuntimeClass") or any(
        key.endswith(("/node-selector", "/defaultTolerations")) for key in annotations
    )


def _request(
    run: Run,
    words: Vocabulary,
    extractor: Extractor,
    written: list[Document],
    excluded: Callable[[str], bool],
    found: Scan,
) -> Request:
    options = run.options
    scanned = set(found.files)

    def documents(path: str) -> list[Document]:
        return found.documents.get(path, []) if path in scanned else run.snapshot.documents(path)

    return Request(
        options.render,
        words,
        holds_placement=cache(lambda path: any(map(extractor.sets_placement, documents(path)))),
        holds_nodes=cache(lambda path: any(map(_alters_all_pods, documents(path)))),
        nodes_known=bool(options.nodes)
        or any(entry.nodes for entry in run.config.clusters)
        or any(pools.declares_nodes(d) or d.kind == POOL_FILE_KIND for d in written),
        focus=frozenset(filter(run.is_asked_about, found.paths)) if options.context else None,
        excluded=excluded,
        version=options.version,
        progress=options.progress,
    )
