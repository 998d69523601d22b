"""The commands of `gcloud`, `az` and `eksctl` that make a pool. `scripts.py` finds them."""

from collections.abc import Iterator

from placement_lint.inventory import taints
from placement_lint.inventory.declarations import kubeadm
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.draft import Draft
from placement_lint.inventory.platforms import aks, eks, gke
from placement_lint.inventory.reading import first
from placement_lint.model.document import Field
from placement_lint.model.pool import Pool

_GKE_POOL, _AKS_POOL, _EKS_GROUP = "GKE pool", "AKS pool", "EKS group"
COMMANDS = {
    _GKE_POOL: r"gcloud (?:(?:alpha|beta|--.+) )*container node-pools create",
    _AKS_POOL: "az aks nodepool add",
    _EKS_GROUP: "eksctl create (?:nodegroup|ng)",
}
"""A space parts two words."""


def _draft(top: Field, kind: str, name: Field, cluster: Field, labels: Field) -> Draft:
    draft = Draft(name or top["kind"], kind, name.text or "(unnamed)", cluster=cluster.text or "")
    draft.one_off = True
    if labels:
        kubeadm.add_flag_labels(draft, labels)
    draft.add_taints(taints.from_flag(top.at("flags.node-taints")))
    if top["rest"]:
        draft.leave_open(top["rest"], "a variable may add flags")
    return draft


def _gke(top: Field, _: Neighbours) -> Iterator[Pool]:
    flags, name = top["flags"], top["name"]
    draft = _draft(top, "node pool", name, flags["cluster"], flags["node-labels"])
    yield gke.from_flags(draft, flags, name.text)


def _aks(top: Field, _: Neighbours) -> Iterator[Pool]:
    flags = top["flags"]
    name = first(flags["name"], flags["n"], flags["nodepool-name"])
    draft = _draft(top, "agent pool", name, flags["cluster-name"], flags["labels"])
    size, os = first(flags["node-vm-size"], flags["s"]), flags["os-type"]
    aks.agent_pool(draft, name=name, size=size, os=os, priority=flags["priority"])
    draft.resize(flags["min-count"], flags["max-count"])
    yield draft.declared()


def _eks(top: Field, _: Neighbours) -> Iterator[Pool]:
    """With a config file, that declares the group."""
    flags = top["flags"]
    if flags["f"] or flags["config-file"]:
        return
    name, cluster = (
        first(flags["name"], flags["n"], top["name"]),
        first(flags["cluster"], flags["c"]),
    )
    draft = _draft(top, "node group", name, cluster, flags["node-labels"])
    size = first(flags["node-type"], flags["t"])
    image = flags["node-ami-family"]
    capacity = flags["capacity-type"]
    eks.managed_group(draft, name=name, image=image, instance_types=size, capacity_type=capacity)
    if flags["spot"]:
        draft.label(eks.CAPACITY_TYPE, flags["spot"], None)
    draft.resize(flags["nodes-min"], flags["nodes-max"])
    yield draft.declared()


DECLARATIONS = (
    Declaration(_GKE_POOL, ("",), _gke),
    Declaration(_AKS_POOL, ("",), _aks),
    Declaration(_EKS_GROUP, ("",), _eks),
)
