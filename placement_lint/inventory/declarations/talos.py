"""Talos machine configs, and the patches that people keep in git instead of them."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from placement_lint.inventory import taints
from placement_lint.inventory.declarations import kubeadm
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.declarations.fields import review
from placement_lint.inventory.draft import Draft
from placement_lint.inventory.reading import first, hidden
from placement_lint.model.document import Field
from placement_lint.model.pool import OS, Pool

KIND = "Talos machine"
_MACHINE_CONFIG = ""
_NODE_CONFIG = "KubeNodeConfig"
_TYPES = ("controlplane", "init", "worker")
_VERSION = "v1alpha1"


def _is_machine_config(top: Field) -> bool:
    """It has no kind, so it is known by its fields. One inside a string is another tool's."""
    machine = top["machine"]
    return top.document.host is None and (
        machine["type"].raw in _TYPES
        or machine["nodeLabels"].is_mapping
        or machine["nodeTaints"].is_mapping
        or machine.at("kubelet.extraConfig.registerWithTaints").is_list
    )


def _machine_config(top: Field, neighbours: Neighbours) -> Iterator[Pool]:
    machine, cluster = top["machine"], top["cluster"]
    draft = _draft(top, machine["type"] or machine)
    draft.cluster = cluster["clusterName"].text or ""
    add_patch(draft, top, machine["type"].raw == "worker")
    node_config = neighbours.in_file(_NODE_CONFIG, top)
    if node_config:
        _add_node_config(draft, node_config)
    is_patch = top["version"].raw != _VERSION or machine["type"].raw not in _TYPES
    if is_patch:
        draft.leave_open()
    if machine["type"].raw in ("controlplane", "init"):
        allowed = scheduling_setting(cluster)
        # Where a KubeNodeConfig is used, the control plane's taint is written in it like any other.
        tainted = not (allowed.boolean or hidden(allowed) or is_patch or node_config)
        draft.make_control_plane(machine["type"], "Talos" if tainted else "")
        draft.unknown_taints |= hidden(allowed)
    yield draft.declared()


def add_patch(draft: Draft, top: Field, is_worker: bool) -> None:
    """The labels and taints of a machine config, or of one document that is merged into it."""
    if top["kind"].raw == _NODE_CONFIG:
        _add_node_config(draft, top)
    machine = top["machine"]
    config, flags = machine.at("kubelet.extraConfig"), machine.at("kubelet.extraArgs")
    add_labels(draft, machine["nodeLabels"], is_worker)
    kubeadm.add_flag_labels(draft, flags["node-labels"])
    draft.add_taints(taints.from_map(machine["nodeTaints"]))
    draft.add_taints(taints.from_objects(config["registerWithTaints"]))
    draft.add_taints(taints.from_flag(flags["register-with-taints"]))
    review(draft, "Talos config", top)


def add_labels(draft: Draft, labels: Field, is_worker: bool) -> None:
    """A worker sets them with its kubelet's rights, and a control plane with an administrator's."""
    draft.add_labels(labels, set_by="Talos worker" if is_worker else "")
    for key, value in labels.entries().items():
        if key == "$patch" or value["$patch"].raw == "delete":
            draft.labels.pop(key, None)


def scheduling_setting(holder: Field) -> Field:
    """What lifts the control plane's taint."""
    return first(holder["allowSchedulingOnControlPlanes"], holder["allowSchedulingOnMasters"])


def _node_config(top: Field, neighbours: Neighbours) -> Iterator[Pool]:
    """With no machine config in its file, it is a patch."""
    if not neighbours.in_file(_MACHINE_CONFIG, top) and (top["labels"] or top["taints"]):
        draft = _draft(top, top["kind"])
        _add_node_config(draft, top)
        draft.leave_open()
        yield draft.declared()


def _draft(top: Field, at: Field) -> Draft:
    name = top.at("machine.network.hostname").text or PurePosixPath(top.document.path).stem
    draft = Draft(at, KIND, name)
    draft.label(OS, at, "linux")
    return draft


def _add_node_config(draft: Draft, config: Field) -> None:
    draft.add_labels(config["labels"])
    draft.add_taints(taints.from_map(config["taints"]))


DECLARATIONS = (
    Declaration(_MACHINE_CONFIG, ("",), _machine_config, recognises=_is_machine_config),
    Declaration(_NODE_CONFIG, ("",), _node_config),
)
