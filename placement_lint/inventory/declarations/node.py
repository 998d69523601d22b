"""A `Node`, taken exactly as written."""

from collections.abc import Iterator
from dataclasses import replace

from placement_lint.inventory import taints
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.draft import KUBELET_LABELS, draft_of
from placement_lint.inventory.known_labels import known_labels
from placement_lint.inventory.reading import amounts, first, hidden, strings
from placement_lint.model.document import Field
from placement_lint.model.pool import HOSTNAME, Label, Platform, Pool

_OPENSHIFT_MACHINE = "machine.openshift.io/machine"
_CLUSTER_API_OWNER = "cluster.x-k8s.io/owner-name"
_MOST_LABELS_OF_A_STUB = 2


def _read(top: Field, _: Neighbours) -> Iterator[Pool]:
    metadata, spec, status = top["metadata"], top["spec"], top["status"]
    draft = draft_of(top, "Node")
    draft.min_size = draft.max_size = 1
    draft.add_labels(metadata["labels"])
    draft.add_taints(taints.from_objects(spec["taints"]))
    if spec["unschedulable"].boolean:
        draft.cordon = spec["unschedulable"]
    draft.unknown_taints |= hidden(spec["unschedulable"])
    stub = not (spec.entries() or status.entries()) and len(draft.labels) <= _MOST_LABELS_OF_A_STUB
    resources = first(status["allocatable"], status["capacity"])
    draft.allocatable = amounts(resources)
    if not resources:  # Written by hand, by someone who took the kubelet's labels for granted.
        draft.labels.setdefault(HOSTNAME, Label(draft.at, strings(draft.at)))
        for key in KUBELET_LABELS:
            draft.labels.setdefault(key, Label(draft.at, None))
    draft.platform = _platform(draft.labels, metadata["annotations"])
    pool = draft.exactly()
    yield replace(pool, stub=stub, managed=bool(managing_pool(pool)))


def _platform(labels: dict[str, Label], annotations: Field) -> Platform:
    if annotations[_OPENSHIFT_MACHINE]:
        return "openshift"
    keys = "\n" + "\n".join(labels)  # One search for each sign, rather than one for each label.
    for platform, known in known_labels().platforms.items():
        if any(f"\n{sign}" in keys for sign in known.signs):
            return platform
    return "eks" if "\nkarpenter.k8s.aws/" in keys else ""


def managing_pool(node: Pool) -> str:
    """The managed or autoscaled pool that a `Node` belongs to, or the empty string."""
    for key in known_labels().pool_names:
        if label := node.labels.get(key):
            return label.value or key
    annotations = node.at.document.top.at("metadata.annotations")
    if machine := annotations[_OPENSHIFT_MACHINE].raw:
        # A Machine is named after its MachineSet, with a suffix.
        return machine.rpartition("/")[2].rsplit("-", 1)[0] or machine
    return annotations[_CLUSTER_API_OWNER].raw


DECLARATIONS = (Declaration("Node", ("",), _read, taint_lists=("spec.taints",)),)
