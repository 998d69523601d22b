"""The node pools among Terraform's resources."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from placement_lint.inventory import taints
from placement_lint.inventory.draft import Draft
from placement_lint.inventory.platforms import aks, eks, gke
from placement_lint.inventory.reading import block, count, first, hidden, said
from placement_lint.inventory.terraform.declared import Declared
from placement_lint.inventory.terraform.plain_providers import PROVIDERS
from placement_lint.inventory.terraform.strays import add_gke_strays, add_strays
from placement_lint.model.document import Field
from placement_lint.model.pool import INSTANCE_TYPE, Pool

AKS_CLUSTER = "azurerm_kubernetes_cluster"
AKS_POOL = "azurerm_kubernetes_cluster_node_pool"
EKS_CLUSTER = "aws_eks_cluster"
GKE_CLUSTER = "google_container_cluster"
GKE_POOL = "google_container_node_pool"
SELF_MANAGED = "aws_autoscaling_group"


class Kind(NamedTuple):
    """A pool refers to its cluster, of the type `owner`, in `reference`. A cluster has neither."""

    read: Callable[[Declared], Iterator[Pool]]
    owner: str = ""
    reference: str = ""


def other_nodes(cluster: Field) -> set[str]:
    """What else a cluster's resource shows it to get nodes from."""
    signs = {
        "node auto-provisioning": block(cluster["cluster_autoscaling"])["enabled"].boolean
        or block(cluster["node_provisioning_profile"])["mode"].raw == "Auto",
        "virtual nodes": cluster["aci_connector_linux"].items(),
    }
    return {name for name, sign in signs.items() if sign}


def _eks_node_group(resource: Declared) -> Iterator[Pool]:
    values = resource.values
    name = values["node_group_name"]
    draft = resource.draft("node group", name, values["node_group_name_prefix"])
    eks.managed_group(
        draft,
        name=name,
        image=values["ami_type"],
        instance_types=values["instance_types"],
        capacity_type=values["capacity_type"],
    )
    _add_kubelet_flags(draft, resource)
    draft.add_labels(values["labels"])
    draft.add_taints(taints.from_objects(values["taint"], taints.UPPER_CASE))
    draft.not_labels(values["tags"])
    scaling = block(values["scaling_config"])
    draft.resize(scaling["min_size"], scaling["max_size"])
    add_strays(draft, values)
    yield draft.declared()


def _self_managed_group(resource: Declared) -> Iterator[Pool]:
    values = resource.values
    draft = resource.draft("node group", values["name"], values["name_prefix"])
    draft.platform = "eks"
    draft.label_from(INSTANCE_TYPE, values["instance_type"])
    if values["ami_type"]:
        draft.label_os(values["ami_type"])
    _add_kubelet_flags(draft, resource)
    draft.resize(values["min_size"], values["max_size"])
    eks.self_managed_group(draft, tags=values["tags"])
    yield draft.declared()


def _add_kubelet_flags(draft: Draft, resource: Declared) -> None:
    """`shaping` has taken them from the user data."""
    values = resource.values
    draft.limit_pods(values["max_pods"])
    draft.prefix_delegation = resource.prefix_delegation
    if said(values["kubelet_labels"]):
        draft.add_labels(values["kubelet_labels"])
    draft.add_taints(taints.from_strings(values["kubelet_taints"]))


def _eks_fargate_profile(resource: Declared) -> Iterator[Pool]:
    draft = resource.draft("Fargate profile", resource.values["fargate_profile_name"])
    yield eks.fargate_profile(draft, resource.values["selector"])


def _eks_cluster(resource: Declared) -> Iterator[Pool]:
    auto_mode = block(resource.values["compute_config"])
    if auto_mode["node_pools"].items():
        enabled, names = auto_mode["enabled"], auto_mode["node_pools"]
        yield from eks.auto_mode_pools(enabled, names, resource.cluster_name)


def _gke_node_pool(resource: Declared) -> Iterator[Pool]:
    values = resource.values
    draft = resource.draft("node pool", values["name"], values["name_prefix"])
    add_gke_strays(draft, values)
    yield gke.node_pool(draft, values, values["name"])


def _gke_cluster(resource: Declared) -> Iterator[Pool]:
    """In a state, its `node_pool` list also mirrors the pools that are resources of their own."""
    values, is_source = resource.values, resource.label is not None
    if values["enable_autopilot"].boolean:
        yield gke.autopilot(resource.draft("Autopilot cluster", values["name"]))
        return
    removes = values["remove_default_node_pool"]
    lacks_default = removes.boolean or (is_source and hidden(removes))
    listed = values["node_pool"].items()
    for pool in (pool for pool in listed if not (is_source and pool.unknown)):
        name = pool["name"].raw
        is_idle = count(pool["initial_node_count"]) == 0 and not (
            said(pool["autoscaling"]) or said(pool["node_count"])
        )
        is_gone = name == "default-pool" and (lacks_default or (is_source and is_idle))
        if name not in resource.own_pools and not is_gone:
            draft = resource.draft("node pool", pool["name"], part=pool.dotted)
            yield gke.node_pool(draft, pool, pool["name"])
    if listed or lacks_default:
        return
    if is_source and count(values["initial_node_count"]) and not hidden(values["enable_autopilot"]):
        draft = resource.draft("node pool")
        draft.name = "default-pool"
        yield gke.node_pool(draft, values, draft.name)
    elif not is_source and (hidden(values["node_pool"]) or values["node_config"].items()):
        draft = resource.draft("default node pool of")
        yield gke.node_pool(draft, values, values["node_pool"]["name"])


def _aks_node_pool(resource: Declared) -> Iterator[Pool]:
    values, cluster = resource.values, resource.cluster
    draft = resource.draft("node pool", values["name"], values["name_prefix"])
    add_strays(draft, values)
    yield _aks_pool(draft, values, cluster["location"].raw if cluster else "")


def _aks_cluster(resource: Declared) -> Iterator[Pool]:
    pool = block(resource.values["default_node_pool"])
    draft = resource.draft("node pool", pool["name"], part="default_node_pool")
    reserved = pool["only_critical_addons_enabled"]
    if reserved.boolean:
        draft.platform_taint("AKS", reserved, "CriticalAddonsOnly", "true")
    draft.unknown_taints = hidden(reserved)
    draft.label("kubernetes.azure.com/mode", pool, "system")
    yield _aks_pool(draft, pool, resource.values["location"].raw)


def _aks_pool(draft: Draft, pool: Field, location: str) -> Pool:
    draft.add_taints(taints.from_strings(pool["node_taints"]))
    aks.agent_pool(
        draft,
        name=pool["name"],
        size=pool["vm_size"],
        os=pool["os_type"],
        priority=pool["priority"],
        mode=pool["mode"],
    )
    aks.add_zones(draft, first(pool["zones"], pool["availability_zones"]), location)
    draft.add_labels(pool["node_labels"])
    draft.not_labels(pool["tags"])
    draft.limit_pods(pool["max_pods"])
    aks.split_gpus(draft, pool["gpu_instance"])
    autoscaled = first(pool["auto_scaling_enabled"], pool["enable_auto_scaling"])
    if autoscaled.boolean or hidden(autoscaled):
        draft.resize(pool["min_count"], pool["max_count"])
    else:
        draft.resize(pool["node_count"], pool["node_count"])
    return draft.declared()


KINDS = {
    EKS_CLUSTER: Kind(_eks_cluster),
    "aws_eks_node_group": Kind(_eks_node_group, EKS_CLUSTER, "cluster_name"),
    "aws_eks_fargate_profile": Kind(_eks_fargate_profile, EKS_CLUSTER, "cluster_name"),
    SELF_MANAGED: Kind(_self_managed_group, EKS_CLUSTER, "cluster_name"),
    GKE_CLUSTER: Kind(_gke_cluster),
    GKE_POOL: Kind(_gke_node_pool, GKE_CLUSTER, "cluster"),
    AKS_CLUSTER: Kind(_aks_cluster),
    AKS_POOL: Kind(_aks_node_pool, AKS_CLUSTER, "kubernetes_cluster_id"),
    **{row.cluster: Kind(row.pools_inside) for row in PROVIDERS},
    **{row.pool: Kind(row.pool_of, row.cluster, row.reference) for row in PROVIDERS},
}
