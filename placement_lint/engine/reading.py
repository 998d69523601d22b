"""The pipeline's steps from files to the model, each fitted to the run's options."""

import os
import posixpath
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache

from placement_lint.clusters import OPENSHIFT_MARKS
from placement_lint.engine.config import NAMES
from placement_lint.engine.ignores import IGNORE_MARK
from placement_lint.engine.terraform import Terraform
from placement_lint.inventory import declarations as pools
from placement_lint.inventory.pool_file.marks import is_pool_file
from placement_lint.model.config import ClusterEntry, Config
from placement_lint.model.document import Document
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.inputs import BlockKind
from placement_lint.model.options import Choices, Options, Progress, TerraformChoice
from placement_lint.model.origins import inputs_of
from placement_lint.model.pool import Inventories
from placement_lint.render.deployers.kinds import KINDS, WORDS
from placement_lint.render.request import Rendered, Request
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.scan import Scan, scan
from placement_lint.sources.scope import Scope
from placement_lint.sources.snapshot import Snapshot
from placement_lint.sources.walk import TEMPLATE_FILES, is_noise
from placement_lint.workloads import objects, policies
from placement_lint.workloads.extraction import Extract, Extractor, vocabulary
from placement_lint.workloads.kustomizations import Kustomizations

_POOL_KINDS = Vocabulary(kinds=pools.KINDS)
_Test = Callable[[str], bool]


def read_nodes(snapshot: Snapshot, wanted: Choices, known: Inventories) -> Inventories:
    """The known inventories, and those at the wanted paths."""
    unknown = [path for path in wanted if path not in known]
    if not unknown:
        return known
    from placement_lint.inventory.paths import read_inventory

    return Inventories(known | {p: read_inventory(snapshot, p, wanted[p]) for p in unknown})


def given_nodes(paths: Iterable[str], options: Options) -> Choices:
    return {path: [options.terraform] for path in paths}


def nodes_of(clusters: list[ClusterEntry], options: Options) -> Choices:
    """The config's paths of nodes that this run needs."""
    wanted: dict[str, list[TerraformChoice]] = {}
    for entry in () if options.nodes else clusters:
        for path in entry.nodes if options.cluster in (None, entry.name) else ():
            wanted.setdefault(path, []).append(
                entry.terraform if any(entry.terraform) else options.terraform
            )
    return wanted


def exclusions(
    scope: Scope, options: Options, config: str | None, nodes: Inventories, more: frozenset[str]
) -> _Test:
    """The config's `exclude`, our own files, and inventories that may not be quoted."""
    own = {p.at.span.path for p in nodes.at(options.nodes).pools if not p.at.document.quotable}
    own |= {path for path in (config, options.baseline) if path} | more
    is_untracked = _untracked(scope) if options.tracked_only else lambda path: False
    return lambda path: (
        path in own
        or posixpath.basename(path) in NAMES
        or scope.is_excluded(path)
        or is_untracked(path)
    )


def _untracked(scope: Scope) -> _Test:
    snapshot, root = scope.snapshot, scope.repository
    if root is None:
        raise PlacementLintError("--tracked-only needs a git repository")
    kept = {os.path.normpath(root / name) for name in snapshot.tracked(root)}
    directory = str(snapshot.directory)
    return lambda path: os.path.normpath(os.path.join(directory, path)) not in kept


def words(spellings: Mapping[str, BlockKind], shortcuts: bool) -> Vocabulary:
    return _words(tuple(spellings), shortcuts)


@cache  # The states of a run share what they have parsed for one and the same vocabulary.
def _words(spellings: tuple[str, ...], shortcuts: bool) -> Vocabulary:
    return vocabulary(spellings, KINDS, WORDS, shortcuts)


def load(scope: Scope, words: Vocabulary, excluded: _Test, progress: Progress | None) -> Scan:
    snapshot, targets = scope.snapshot, list(scope.paths)
    if scope.context:
        # A hook names every staged file: also those that a walk leaves out, and templates, which
        # only pick what to render and need not be YAML.
        named = (path for path in targets if not (is_noise(path) or _is_template(snapshot, path)))
        targets = [*named, scope.context]
    marks = (IGNORE_MARK, *OPENSHIFT_MARKS)
    found = scan(snapshot, targets, words, excluded, progress, marks)
    if programs := [path for path in found.paths if path.endswith(".jsonnet")]:
        from placement_lint.render.jsonnet.programs import evaluate_all

        for path, contents in evaluate_all(snapshot, programs, words):
            found.take_evaluated(path, snapshot.text(path), contents)
    return found


def _is_template(snapshot: Snapshot, path: str) -> bool:
    return path.lower().endswith(TEMPLATE_FILES) and snapshot.is_file(path)


def extractor(snapshot: Snapshot, found: Scan, config: Config) -> Extractor:
    return Extractor(config, Kustomizations(snapshot, found.kustomizations))


def request(
    scope: Scope,
    options: Options,
    config: Config,
    found: Scan,
    words: Vocabulary,
    extractor: Extractor,
    excluded: _Test,
    terraform: Terraform,
) -> Request:
    scanned = set(found.files)
    # Those that jsonnet made pools of.
    evaluated = {p for d in found.written if d.origin and _alters_all_pods(d) for p in inputs_of(d)}
    evaluated |= terraform.pool_files

    def documents(path: str) -> list[Document]:
        return found.documents.get(path, []) if path in scanned else scope.snapshot.documents(path)

    def holds_nodes(path: str) -> bool:
        if "templates/" in path and _POOL_KINDS.names_placement(scope.snapshot.text(path)):
            return True
        return path in evaluated or any(map(_alters_all_pods, documents(path)))

    return Request(
        options.render,
        words,
        holds_placement=cache(lambda path: any(map(extractor.sets_placement, documents(path)))),
        holds_nodes=cache(holds_nodes),
        nodes_known=bool(options.nodes or terraform.inventory.pools)
        or any(entry.nodes for entry in config.clusters)
        or any(pools.declares_nodes(d) or is_pool_file(d) for d in found.written),
        focus=frozenset(filter(scope.is_asked_about, found.paths)) if scope.context else None,
        excluded=excluded,
        version_for=config.version_finder(),
        progress=options.progress,
        cache_dir=options.cache_dir,
        keeps_results=not options.no_cache,
        withheld=options.withheld,
        names_only=options.names_only,
        terraform=terraform.project,
    )


def the_rest(request: Request, rendered: Rendered) -> Request | None:
    """What else matters, if pools came out of a rendering: all workloads, and under a hook whose
    files shape those pools, all roots.
    """
    inputs = [inputs_of(d) for d in rendered.documents if pools.declares_nodes(d)]
    focus = request.focus
    if (
        focus
        and not any(map(request.holds_nodes, focus))
        and not all(map(focus.isdisjoint, inputs))
    ):
        return replace(request, nodes_known=True, focus=None)
    return replace(request, nodes_known=True) if inputs and not request.nodes_known else None


def the_governed(
    snapshot: Snapshot, request: Request, found: Scan, rendered: Rendered
) -> Request | None:
    """What else matters, if a quota or a budget holds for the workloads of other overlays."""
    standing, focus = [d for d in found.written if not rendered.replaced(d)], request.focus
    governing = [d for d in standing if focus is None or d.path in focus] + rendered.documents
    if request.mode == "never" or not any(map(policies.is_policy, governing)):
        return None
    kustomizations = Kustomizations(snapshot, found.kustomizations)
    paths = policies.governed_files(standing, governing, kustomizations) - rendered.included
    holds = request.holds_placement
    wider = replace(request, holds_placement=lambda path: path in paths or holds(path))
    return replace(wider, focus=focus and focus | paths) if paths else None


def _alters_all_pods(document: Document) -> bool:
    if not objects.is_object(document):
        return pools.declares_nodes(document)
    annotations = document.top.at("metadata.annotations").entries()
    return document.kind in ("Scheduler", "RuntimeClass") or any(
        key.endswith(("/node-selector", "/defaultTolerations")) for key in annotations
    )


def extract(found: Scan, rendered: Rendered, extractor: Extractor) -> Extract:
    """From the renderings, and from the files that none of them stands for."""
    standing = [document for document in found.written if not rendered.replaced(document)]
    defaults = [d for d in found.written if d.path.endswith("values.yaml") and rendered.replaced(d)]
    return extractor.extract(standing + rendered.documents, defaults, rendered.unrendered)
