"""Which documents declare nodes, and the pools that they add up to."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module

from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.pool_file import marks
from placement_lint.inventory.reading import each, said
from placement_lint.model.document import Document, Field
from placement_lint.model.inputs import Block
from placement_lint.model.pool import EVERY_LABEL, Pool
from placement_lint.sources.snapshot import Snapshot

_MODULES = {
    "ack": ("Nodegroup",),
    "azure_service_operator": ("ManagedCluster", "ManagedClustersAgentPool"),
    "cluster_api": (
        *("MachineDeployment", "MachinePool", "AWSManagedMachinePool", "AzureManagedMachinePool"),
        *("KubeadmConfig", "KubeadmConfigTemplate", "KubeadmControlPlane"),
        *("AWSMachineTemplate", "AzureMachineTemplate", "GCPMachineTemplate"),
    ),
    "commands": ("AKS pool", "EKS group", "GKE pool"),
    "config_connector": ("ContainerCluster", "ContainerNodePool"),
    "crossplane": ("NodeGroup",),
    "eksctl": ("ClusterConfig",),
    "installers": ("", "Cluster"),
    "karpenter": (
        *("NodePool", "Provisioner"),
        *("AKSNodeClass", "AWSNodeTemplate", "EC2NodeClass", "GCENodeClass", "NodeClass"),
    ),
    "kind": ("Cluster",),
    "kops": ("Cluster", "InstanceGroup"),
    "node": ("Node",),
    "openshift": ("MachineAutoscaler", "MachineSet"),
    "talhelper": ("",),
    "talos": ("", "KubeNodeConfig"),
}
"""The kinds in each module's `DECLARATIONS`. It is imported when one of them is met."""
_PLACEMENT_WORDS = ("label", "taint", "requirements")

KINDS = frozenset({marks.KIND, *(kind for kinds in _MODULES.values() for kind in kinds if kind)})
"""The kinds whose documents must be parsed to find every pool."""
WORDS = ("machine:", '"machine"', "installdisk")
"""Lower-case text that marks the files of Talos and talhelper, which have no kind."""
KEYS = ("node-label", "node-taint", "node_labels", "node_taints", "controlplane")
"""A key or a value that marks an installer's file."""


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
    for declaration in _declarations(document.kind, document.group):
        if declaration.recognises(document.top):
            return declaration
    return None


@cache
def _declarations(kind: str, group: str) -> list[Declaration]:
    names = (name for name, kinds in _MODULES.items() if kind in kinds)
    modules = (import_module(f"{__package__}.{name}") for name in names)
    every = (one for module in modules for one in module.DECLARATIONS)
    return [one for one in every if one.kind == kind and group in one.groups]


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
