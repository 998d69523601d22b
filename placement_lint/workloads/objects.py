"""The objects that bear on placement without being pods or nodes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from placement_lint.model.cluster import (
    DEFAULT_CLASS,
    OF_CLASS,
    Catalog,
    DefaultSelector,
    Namespace,
    Objects,
    RuntimeClass,
    StorageClass,
    Volume,
)
from placement_lint.model.document import Document, Field
from placement_lint.model.inputs import Block
from placement_lint.model.pod import NodeTerm, Requirement
from placement_lint.model.pool import ZONE
from placement_lint.model.workload import Claim
from placement_lint.sources.embedded import embedded_documents
from placement_lint.workloads.constraints import Constraints, selector_string
from placement_lint.workloads.containers import amounts

GROUPS = {
    "Namespace": "",
    "PersistentVolume": "",
    "PersistentVolumeClaim": "",
    "RuntimeClass": "node.k8s.io",
    "Scheduler": "config.openshift.io",
    "StorageClass": "storage.k8s.io",
}
_DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class"


def is_object(document: Document) -> bool:
    return GROUPS.get(document.kind) == document.group and bool(document.top["apiVersion"])


def objects_in(documents: Iterable[Document]) -> Objects:
    by_kind: dict[str, list[Document]] = {kind: [] for kind in GROUPS}
    for document in documents:
        by_kind[document.kind].append(document)
    classes = ((d, _storage_class(d)) for d in by_kind["StorageClass"])
    return Objects(
        Catalog((d.name, r) for d in by_kind["RuntimeClass"] if (r := _runtime_class(d))),
        Catalog((d.name, _namespace(d)) for d in by_kind["Namespace"]),
        Catalog(
            (f"{d.namespace or 'default'}/{d.name}", claim(d.top))
            for d in by_kind["PersistentVolumeClaim"]
        ),
        Catalog(
            (n, v)
            for d in by_kind["PersistentVolume"]
            if (v := _volume(d))
            for n in _volume_names(d)
        ),
        Catalog((name, storage) for d, storage in classes for name in _class_names(d)),
        Catalog((d.name, _default_selector(d)) for d in by_kind["Scheduler"]),
    )


def blocks_of(document: Document) -> list[Block]:
    """The placement fields of a RuntimeClass or a PersistentVolume."""
    top, owner = document.top, f"{document.kind} {document.name}"
    blocks = {
        "RuntimeClass": [
            Block(top.at("scheduling.nodeSelector"), "nodeSelector", owner),
            Block(top.at("scheduling.tolerations"), "tolerations", owner),
        ],
        "PersistentVolume": [Block(top.at("spec.nodeAffinity"), "volumeAffinity", owner)],
    }
    return [block for block in blocks.get(document.kind, ()) if block.at]


def _runtime_class(document: Document) -> RuntimeClass | None:
    """One that is not all known is as good as absent."""
    read = Constraints(blocks_of(document), f"RuntimeClass {document.name}")
    if read.unknown or read.unknown_tolerations:
        return None
    overhead = amounts(document.top.at("overhead.podFixed"))
    return RuntimeClass(document.top, tuple(read.node_selector), tuple(read.tolerations), overhead)


def _volume(document: Document) -> Volume | None:
    read = Constraints(blocks_of(document))
    return None if read.unknown else Volume(document.top, tuple(read.node_terms))


def _volume_names(document: Document) -> Iterator[str]:
    yield document.name
    if reference := document.top.at("spec.claimRef"):
        yield f"{reference['namespace'].raw}/{reference['name'].raw}"
    elif storage := document.top.at("spec.storageClassName").raw:
        yield f"{OF_CLASS}{storage}"


def claim(top: Field) -> Claim:
    spec = top["spec"]
    storage = spec["storageClassName"]
    modes = spec["accessModes"].strings
    has_node = bool(top.at("metadata.annotations")["volume.kubernetes.io/selected-node"])
    name = storage.raw if storage else None
    return Claim(spec["accessModes"], spec["volumeName"].raw, name, modes, has_node)


def _class_names(document: Document) -> Iterator[str]:
    yield document.name
    if document.top.at("metadata.annotations")[_DEFAULT_CLASS].raw == "true":
        yield DEFAULT_CLASS


def _storage_class(document: Document) -> StorageClass:
    top = document.top
    topologies = tuple(
        NodeTerm(
            term,
            tuple(
                Requirement(item, item["key"].raw, "In", item["values"].strings)
                for item in term["matchLabelExpressions"].items()
            ),
        )
        for term in top["allowedTopologies"].items()
    )
    parameters = {key.lower(): entry for key, entry in top["parameters"].entries().items()}
    if not topologies and (zones := parameters.get("zones") or parameters.get("zone")):
        names = tuple(re.findall(r"[^\s,]+", zones.text or ""))
        topologies = (NodeTerm(zones, (Requirement(zones, ZONE, "In", names),)),)
    is_sound = all(demand.key and demand.values for term in topologies for demand in term.labels)
    mode = top["volumeBindingMode"]
    return StorageClass(
        mode,
        document.name,
        top["provisioner"].raw,
        None if mode.unknown else mode.raw == "WaitForFirstConsumer",
        topologies if is_sound and top["allowedTopologies"].literal else (),
        any(entry.raw.endswith("_ZRS") for entry in parameters.values()),
    )


def _namespace(document: Document) -> Namespace:
    metadata = document.top["metadata"]
    annotations, source = metadata["annotations"], f"Namespace {document.name}"
    project = annotations["openshift.io/node-selector"]
    defaults = annotations["scheduler.alpha.kubernetes.io/defaultTolerations"]
    lists = [Block(inner.top, "tolerations", source) for inner in embedded_documents(defaults)]
    selector = annotations["scheduler.alpha.kubernetes.io/node-selector"]
    return Namespace(
        metadata["name"],
        {key: entry.raw for key, entry in metadata["labels"].entries().items()},
        selector_string(selector, source),
        None if project.node is None else selector_string(project, source),
        tuple(replace(t, at=defaults) for t in Constraints(lists, source).tolerations),
        frozenset({"nodeSelector"} if selector.unknown or project.unknown else ()),
        frozenset({""} if defaults.unknown else ()),
    )


def _default_selector(document: Document) -> DefaultSelector:
    field = document.top.at("spec.defaultNodeSelector")
    return DefaultSelector(field, selector_string(field, "OpenShift's defaultNodeSelector"))
