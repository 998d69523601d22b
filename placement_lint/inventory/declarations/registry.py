"""Which documents declare nodes, and the pools that they add up to."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from placement_lint.inventory.declarations import (
    ack,
    azure_service_operator,
    cluster_api,
    commands,
    config_connector,
    crossplane,
    eksctl,
    installers,
    karpenter,
    kind,
    kops,
    node,
    openshift,
    talhelper,
    talos,
)
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.draft import EVERY_LABEL
from placement_lint.inventory.pool_file import marks
from placement_lint.inventory.reading import each, said
from placement_lint.model.document import Document, Field
from placement_lint.model.inputs import Block
from placement_lint.model.pool import Pool
from placement_lint.sources.snapshot import Snapshot

_MODULES = (
    ack,
    azure_service_operator,
    cluster_api,
    commands,
    config_connector,
    crossplane,
    eksctl,
    installers,
    karpenter,
    kind,
    kops,
    node,
    openshift,
    talhelper,
    talos,
)
_DECLARATIONS: dict[tuple[str, str], list[Declaration]] = {}
for _one in (declaration for module in _MODULES for declaration in module.DECLARATIONS):
    for _group in _one.groups:
        _DECLARATIONS.setdefault((_one.kind, _group), []).append(_one)
_PLACEMENT_WORDS = ("label", "taint", "requirements")

KINDS = frozenset({marks.KIND, *(name for name, _ in _DECLARATIONS if name)})
"""The kinds whose documents must be parsed to find every pool."""
WORDS = (*talos.WORDS, *talhelper.WORDS)
"""Lower-case text that marks a declaration which has no kind."""
KEYS = installers.KEYS


def declares_nodes(document: Document) -> bool:
    """Whether the document declares pools, or a part of one, such as its autoscaler."""
    return _declaration(document) is not None


def pools_in(documents: Sequence[Document], snapshot: Snapshot | None = None) -> list[Pool]:
    """The pools that the documents declare, in an order that does not depend on theirs."""
    declared = [(document, found) for document in documents if (found := _declaration(document))]
    declared.sort(key=lambda pair: _position(pair[0]))
    neighbours = Neighbours((document for document, _ in declared), snapshot)
    pools = [
        pool
        for document, declaration in declared
        for pool in _pools(document.top, declaration, neighbours)
    ]
    return [pool for pool in pools if pool.at.document.path not in neighbours.parts]


def taint_blocks(document: Document) -> list[Block]:
    """The lists of taints that are spelled as on a `Node`."""
    declaration = _declaration(document)
    if declaration is None:
        return []
    owner = f"{document.kind} {document.name}".strip()
    return [
        Block(taints, "taints", owner, strict=document.kind == "Node")
        for route in declaration.taint_lists
        for taints in each(document.top, route)
        if taints.is_list or document.kind == "Node"
    ]


def _declaration(document: Document) -> Declaration | None:
    for declaration in _DECLARATIONS.get((document.kind, document.group), ()):
        if declaration.recognises(document.top):
            return declaration
    return None


def _position(document: Document) -> tuple[object, ...]:
    rendering = document.origin.label if document.origin else ""
    return document.home, rendering, document.root.span


def _pools(top: Field, declaration: Declaration, neighbours: Neighbours) -> Iterable[Pool]:
    if declaration.read is None:
        return ()
    pools = declaration.read(top, neighbours)
    if not _is_patch(top, declaration, neighbours):
        return pools
    # A patch says nothing of what its pool lacks. It counts only if it may add to another's.
    keys = (str(field.name).lower() for field in top["spec"].walk())
    if any(word in key for key in keys for word in _PLACEMENT_WORDS):
        return map(_half_known, pools)
    return ()


def _is_patch(top: Field, declaration: Declaration, neighbours: Neighbours) -> bool:
    """Whether it has none of the required fields, or lacks one that a namesake has."""
    missing = [route for route in declaration.required if not said(top.at(route))]
    if len(missing) == len(declaration.required):
        return bool(missing)
    return any(neighbours.namesake_has(top.document, route) for route in missing)


def _half_known(pool: Pool) -> Pool:
    return replace(
        pool,
        open_labels=(EVERY_LABEL,),
        absent_labels=frozenset(),
        unknown_taints=True,
        machines=None,
    )
