"""kOps' `InstanceGroup`, with the subnets and kubelet settings of its `Cluster`."""

import re
from collections.abc import Iterator

from placement_lint.inventory import taints
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.declarations.fields import review
from placement_lint.inventory.draft import Draft, draft_of
from placement_lint.inventory.reading import each, first, hidden, strings
from placement_lint.model.document import Field
from placement_lint.model.pool import (
    CONTROL_PLANE,
    INSTANCE_TYPE,
    KARPENTER,
    MASTER,
    OS,
    ZONE,
    Label,
    Pool,
)

_GROUPS = ("kops.k8s.io", "kops")
_API_SERVER = "node-role.kubernetes.io/api-server"
_GPU_MACHINE = re.compile(r"[gp][0-9]")


def _read(top: Field, neighbours: Neighbours) -> Iterator[Pool]:
    spec = top["spec"]
    if spec["role"].raw == "Bastion":
        return
    draft = draft_of(top, "InstanceGroup")
    draft.cluster = top.at("metadata.labels")["kops.k8s.io/cluster"].text or ""
    cluster = neighbours.only("Cluster", draft.cluster, top)
    layers = [cluster["spec"], spec] if cluster else [spec]
    draft.label(OS, draft.at, "linux")
    mixed = spec.at("mixedInstancesPolicy.instances")
    if spec.at("mixedInstancesPolicy.instanceRequirements") or spec["manager"].raw == KARPENTER:
        draft.label(INSTANCE_TYPE, draft.at, None)
    else:
        draft.label_from(INSTANCE_TYPE, mixed or spec["machineType"])
    _add_zones(draft, spec, each(layers[0], "subnets.*"))
    for layer in layers:
        draft.configure_kubelet(layer["kubelet"])
        draft.add_labels(layer.at("kubelet.nodeLabels"))
        draft.add_taints(taints.from_strings(layer.at("kubelet.taints")))
    draft.add_labels(spec["nodeLabels"])
    draft.add_taints(taints.from_strings(spec["taints"]))
    _add_role(draft, spec["role"])
    nvidia = first(*(layer.at("containerd.nvidiaGPU.enabled") for layer in reversed(layers)))
    if nvidia.boolean and _GPU_MACHINE.match(spec["machineType"].raw):
        draft.label("kops.k8s.io/gpu", nvidia, "1")
        draft.platform_taint("kOps", spec["machineType"], "nvidia.com/gpu")
    draft.resize(spec["minSize"], spec["maxSize"])
    review(draft, "InstanceGroup", top)
    yield draft.declared()


def _add_zones(draft: Draft, spec: Field, cluster_subnets: list[Field]) -> None:
    zone_of = {subnet["name"].raw: subnet["zone"].text or "" for subnet in cluster_subnets}
    zones = tuple(dict.fromkeys(zone_of.get(name, "") for name in strings(spec["subnets"]) or ()))
    if zones and all(zones) and not spec["zones"]:
        draft.labels[ZONE] = Label(spec["subnets"], zones)
    else:
        draft.label_from(ZONE, spec["zones"])


def _add_role(draft: Draft, role: Field) -> None:
    if role.raw in ("Master", "ControlPlane"):
        draft.make_control_plane(role, tainted_by="kOps")
    elif role.raw == "APIServer":
        draft.label(_API_SERVER, role, "")
        draft.platform_taint("kOps", role, _API_SERVER)
    elif hidden(role):
        draft.may_have(CONTROL_PLANE, role)
        draft.may_have(MASTER, role)
        draft.unknown_taints = True
    elif role:
        draft.label("node-role.kubernetes.io/node", role, "")


DECLARATIONS = (
    Declaration("InstanceGroup", _GROUPS, _read, required=("spec.role",)),
    Declaration("Cluster", _GROUPS),
)
