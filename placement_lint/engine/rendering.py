"""The pipeline's two steps of rendering. What the first finds decides what else can matter."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from placement_lint.clusters import tells_cluster
from placement_lint.engine.reading import Files
from placement_lint.engine.terraform import Terraform
from placement_lint.inventory import declarations as pools
from placement_lint.inventory.pool_file.marks import is_pool_file
from placement_lint.model.config import Config
from placement_lint.model.document import Document
from placement_lint.model.options import Options
from placement_lint.model.origins import inputs_of
from placement_lint.render.pipeline import renderer
from placement_lint.render.request import Demand, Rendered, Request
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.scope import Scope
from placement_lint.workloads import objects, policies

_POOL_KINDS = Vocabulary(kinds=pools.KINDS)


class Rendering:
    def __init__(
        self, scope: Scope, options: Options, config: Config, files: Files, terraform: Terraform
    ) -> None:
        request = Request(
            options.render,
            files.vocabulary,
            excluded=files.excluded,
            version_for=config.version_finder(),
            progress=options.progress,
            cache_dir=options.cache_dir,
            keeps_results=not options.no_cache,
            withheld=options.withheld,
            names_only=options.names_only,
            terraform=terraform.project,
        )
        has_nodes = options.nodes or any(entry.nodes for entry in config.clusters)
        self._demand = replace(
            _demand(scope, files, terraform, bool(has_nodes)),
            tells_cluster=cache(partial(tells_cluster, config)),
        )
        self._render = renderer(scope.snapshot, files.scan, request)
        self._files = files
        self._is_off = options.render == "never"

    def first(self) -> Rendered:
        """What may hold pools, and what matters whatever those are."""
        return self._render(self._demand)

    def with_the_rest(self, first: Rendered) -> Rendered:
        """With what was put off, and matters given the pools and policies of `first`."""
        demand = _given_pools(self._demand, filter(pools.declares_nodes, first.documents))
        demand = demand if self._is_off else _given_policies(demand, self._files, first)
        return first if demand is self._demand else self._render(demand)


def _demand(scope: Scope, files: Files, terraform: Terraform, has_nodes: bool) -> Demand:
    scan, snapshot = files.scan, scope.snapshot
    scanned = set(scan.files)
    # Those that jsonnet made pools of.
    evaluated = {p for d in scan.written if d.origin and _alters_all_pods(d) for p in inputs_of(d)}
    evaluated |= terraform.pool_files

    def documents(path: str) -> list[Document]:
        return scan.documents.get(path, []) if path in scanned else snapshot.documents(path)

    def holds_placement(path: str) -> bool:
        return any(map(files.extractor.sets_placement, documents(path)))

    def holds_nodes(path: str) -> bool:
        if "templates/" in path and snapshot.open(path).names_placement(_POOL_KINDS):
            return True
        return path in evaluated or any(map(_alters_all_pods, documents(path)))

    return Demand(
        cache(holds_placement),
        cache(holds_nodes),
        nodes_known=has_nodes
        or bool(terraform.inventory.pools)
        or any(pools.declares_nodes(d) or is_pool_file(d) for d in scan.written),
        focus=frozenset(filter(scope.is_asked_about, scan.paths)) if scope.context else None,
    )


def _given_pools(demand: Demand, rendered_pools: Iterable[Document]) -> Demand:
    """All workloads matter, and under a hook whose files shape those pools, all roots."""
    inputs, focus = list(map(inputs_of, rendered_pools)), demand.focus
    if focus and not any(map(demand.holds_nodes, focus)) and not all(map(focus.isdisjoint, inputs)):
        return replace(demand, nodes_known=True, focus=None)
    return replace(demand, nodes_known=True) if inputs and not demand.nodes_known else demand


def _given_policies(demand: Demand, files: Files, rendered: Rendered) -> Demand:
    """A quota or a budget may hold for the workloads of other overlays."""
    standing, focus = files.standing(rendered), demand.focus
    governing = [d for d in standing if focus is None or d.path in focus] + rendered.documents
    if not any(map(policies.is_policy, governing)):
        return demand
    paths = policies.governed_files(standing, governing, files.kustomizations) - rendered.included
    holds = demand.holds_placement
    wider = replace(demand, holds_placement=lambda path: path in paths or holds(path))
    return replace(wider, focus=focus and focus | paths) if paths else demand


def _alters_all_pods(document: Document) -> bool:
    if not objects.is_object(document):
        return pools.declares_nodes(document)
    annotations = document.top.at("metadata.annotations").entries()
    return document.kind in ("Scheduler", "RuntimeClass") or any(
        key.endswith(("/node-selector", "/defaultTolerations")) for key in annotations
    )
