"""All that a set of documents says about placement."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from placement_lint.inventory import declarations as pools
from placement_lint.inventory.pool_file import marks
from placement_lint.model.cluster import Objects
from placement_lint.model.config import Config
from placement_lint.model.document import Document
from placement_lint.model.gap import Gap
from placement_lint.model.inputs import Block, UnrenderedRelease
from placement_lint.model.origins import deploying_files, destination
from placement_lint.model.pool import Inventory, Pool
from placement_lint.model.tree import Opaque
from placement_lint.model.version import Version
from placement_lint.model.workload import Workload
from placement_lint.scheduling.validation.layout import TEMPLATES, misplaced, pod_template
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.tables import table
from placement_lint.workloads import objects, policies
from placement_lint.workloads.fragments import FragmentFinder, is_judged, without_echoes
from placement_lint.workloads.kustomizations import Kustomizations
from placement_lint.workloads.layers import in_kustomized_namespace, with_other_layers
from placement_lint.workloads.placement_keys import Spellings
from placement_lint.workloads.releases import with_releases
from placement_lint.workloads.whole import is_complete, whole_workload

PLACEMENT_WORDS = (
    "toleration",
    "nodeselector",
    "node_selector",
    "node-selector",
    "affinity",
    "spreadconstraints",
    "spread_constraints",
)

_Found = tuple[list[Workload], list[Document]]
"""A document's workloads, and the documents inside its strings."""


def vocabulary(
    spellings: Iterable[str] = (),
    other_kinds: Iterable[str] = (),
    other_words: Iterable[str] = (),
    shortcuts: bool = True,
) -> Vocabulary:
    """The words and kinds that extraction acts on, with those that others need parsed."""
    spawned = table("workloads/system_spellings")
    return Vocabulary(
        (*PLACEMENT_WORDS, *pools.WORDS, *spawned["words"], *spellings),
        (*TEMPLATES, *pools.KINDS, *spawned["kinds"]),
        (*objects.GROUPS, *policies.KINDS, *other_kinds, "NodeList", "PodList"),
        (*other_words, *marks.WORDS),
        shortcuts=shortcuts,
        values_keys=(*policies.VALUES_KEYS, *pools.KEYS),
    )


@dataclass(slots=True)
class Extract:
    workloads: list[Workload] = field(default_factory=list)
    pools: list[Pool] = field(default_factory=list)
    pool_files: list[Inventory] = field(default_factory=list)
    objects: Objects = field(default_factory=Objects)
    blocks: list[Block] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    """Those given, and those found inside strings."""
    gaps: list[Gap] = field(default_factory=list)


class Extractor:
    """Remembers each document's workloads, since rendering asks for them before the rules do."""

    def __init__(self, config: Config, kustomizations: Kustomizations) -> None:
        spellings, settings = config.fields, config.settings
        words = Vocabulary(
            (*PLACEMENT_WORDS, *table("workloads/system_spellings")["words"], *spellings)
        )
        self._finder = FragmentFinder(Spellings(spellings), words, settings.version)
        self._version_for = config.version_finder()
        self._needs_namespaces = bool(settings.reserved)
        self._kustomizations = kustomizations
        self._seen: dict[Document, _Found] = {}
        # The states of a run have most of their documents in common.
        searches = kustomizations.snapshot.memory.setdefault("workloads", {})
        self._searched: dict[tuple[Document, Version, bool], _Found]
        self._searched = searches.setdefault((*spellings.items(), settings.version), {})

    def workloads(self, document: Document) -> list[Workload]:
        if document not in self._seen:
            is_patch = not document.origin and self._kustomizations.patching_with(document.path)
            given = (document, self._version(document), bool(is_patch))
            self._seen[document] = self._searched.get(given) or self._search(*given)
            self._searched[given] = self._seen[document]
        return self._seen[document][0]

    def sets_placement(self, document: Document) -> bool:
        """Whether it has a placement field of a pod, in its place or not, or is a policy."""
        return (
            policies.bears_on_pods(document)
            or any(
                workload.blocks
                or workload.pod.node_name
                or workload.pod.runtime_class
                or (workload.rollout and workload.pod.mounts)
                for workload in self.workloads(document)
            )
            or any(misplaced(document))
        )

    def _version(self, document: Document) -> Version:
        return self._version_for(deploying_files(document), destination(document))

    def _search(self, document: Document, version: Version, is_patch: bool) -> _Found:
        template = pod_template(document)
        if template is None:
            if objects.is_object(document) or pools.declares_nodes(document):
                return [], []
        elif is_complete(template) and not is_patch:
            workload = whole_workload(template, version)
            # A dump's ReplicaSets and Jobs only repeat what their controllers say.
            return [workload] if workload.kind == "Pod" or not workload.owner else [], []
        found = self._finder.search(document.top if template is None else template["spec"])
        return found.fragments, found.documents

    def extract(
        self,
        documents: list[Document],
        defaults: Iterable[Document] = (),
        releases: Iterable[UnrenderedRelease] = (),
    ) -> Extract:
        """`defaults` are the values of rendered charts, over which other values may lie."""
        as_written = (d for d in documents if not (d.origin or d.template))
        pool_files = _pool_files([*filter(marks.is_pool_file, as_written)])
        documents = [document for document in documents if document not in pool_files]
        found = Extract(
            documents=list(documents),
            pools=pools.pools_in(documents, self._kustomizations.snapshot),
        )
        found.pool_files = list(pool_files.values())
        supporting = [document for document in documents if objects.is_object(document)]
        in_force, blocks = policies.policies_in(documents, self._kustomizations)
        found.objects = replace(objects.objects_in(supporting), policies=in_force)
        found.workloads = with_other_layers(
            [w for d in documents for w in self.workloads(d)],
            [w for d in defaults for w in self.workloads(d)],
            self._kustomizations,
        )
        found.workloads = without_echoes([*filter(is_judged, found.workloads)])
        found.workloads = with_releases(found.workloads, releases, self.workloads)
        found.documents += (inner for document in documents for inner in self._seen[document][1])
        blocks += (block for w in found.workloads if not w.live for block in w.blocks)
        blocks += (block for document in supporting for block in objects.blocks_of(document))
        blocks += (block for document in documents for block in pools.taint_blocks(document))
        found.blocks = [
            replace(block, version=self._version(block.at.document)) for block in blocks
        ]
        found.gaps = [_not_literal(block) for block in blocks if _lacks_a_gap(block)]
        if self._needs_namespaces:
            found.workloads = [
                in_kustomized_namespace(w, self._kustomizations) for w in found.workloads
            ]
        return found


def _pool_files(documents: list[Document]) -> dict[Document, Inventory]:
    if not documents:
        return {}
    from placement_lint.inventory.pool_file.format import pool_file_pools

    return {d: inventory for d in documents if (inventory := pool_file_pools(d)) is not None}


def _lacks_a_gap(block: Block) -> bool:
    """Whether it has an unknown value, and no earlier step has said why."""
    nodes = (field.node for field in block.at.walk())
    return not (block.at.literal or any(type(node) is Opaque and node.has_gap for node in nodes))


def _not_literal(block: Block) -> Gap:
    span = block.at.trace().field.span
    reason = "values that are not literal: taken as unknown"
    remedy = "Check the filled-in file too: `RENDER | placement-lint check -`."
    return Gap("unknown-value", span.path, span.line, reason, remedy)
