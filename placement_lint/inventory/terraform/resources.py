"""The node pools of EKS, GKE and AKS among Terraform's resources."""

from collections.abc import Callable, Iterator

from placement_lint.inventory import taints
from placement_lint.inventory.draft import Draft
from placement_lint.inventory.platforms import aks, eks, gke
from placement_lint.inventory.reading import block, first, hidden
from placement_lint.inventory.terraform.plan import Resource, TerraformFile
from placement_lint.model.document import Field
from placement_lint.model.pool import Inventory, Pool

_AKS_CLUSTER = "azurerm_kubernetes_cluster"
_AKS_POOL = "azurerm_kubernetes_cluster_node_pool"
_GKE_CLUSTER = "google_container_cluster"
_GKE_POOL = "google_container_node_pool"
# Resources that make nodes whose labels and taints the file does not show.
_OTHER_NODE_SOURCES = ("aws_autoscaling_group", "spotinst_ocean")


class _State:
    """The resources at one time: of a state, or of a plan before or after it is applied."""

    def __init__(self, file: TerraformFile, resources: list[Resource]) -> None:
        self.resources = resources
        self.by_type: dict[str, list[tuple[str, Field]]] = {kind: [] for kind in _READERS}
        for resource in resources:
            if resource.type in _READERS:
                self.by_type[resource.type].append((resource.address, file.field(resource)))
        self.aks_clusters = {values["id"].raw: values for _, values in self.by_type[_AKS_CLUSTER]}
        self.gke_pools = {
            (_last_part(values["cluster"]), values["name"].raw)
            for _, values in self.by_type[_GKE_POOL]
        }

    def pools(self) -> tuple[Pool, ...]:
        return tuple(
            pool
            for kind, read in _READERS.items()
            for address, values in self.by_type[kind]
            for pool in read(address, values, self)
        )

    def shows_other_nodes(self) -> bool:
        """Whether something here makes nodes, or proves that there are nodes, beyond the pools."""
        clusters = (*self.by_type[_GKE_CLUSTER], *self.by_type[_AKS_CLUSTER])
        return (
            any(map(_makes_other_nodes, self.resources))
            or any(_provisions_nodes(values) for _, values in clusters)
            or any(
                block(values["compute_config"])["enabled"].boolean
                for _, values in self.by_type["aws_eks_cluster"]
            )
            # An AKS cluster always has a default pool, which is declared with it.
            or bool(self.by_type[_AKS_POOL] and not self.by_type[_AKS_CLUSTER])
        )


def terraform_inventory(text: str, path: str) -> Inventory:
    """Each pool is named by its resource's address."""
    file = TerraformFile(text, path)
    after = _State(file, file.after())
    before = _State(file, file.before()).pools() if file.is_plan else None
    return Inventory(after.pools(), not after.shows_other_nodes(), before)


def _makes_other_nodes(resource: Resource) -> bool:
    names = f"{resource.address} {resource.values.get('chart')}".lower()
    return resource.type.startswith(_OTHER_NODE_SOURCES) or "karpenter" in names


def _provisions_nodes(cluster: Field) -> bool:
    return bool(
        cluster["enable_autopilot"].boolean
        or block(cluster["cluster_autoscaling"])["enabled"].boolean
        or block(cluster["node_provisioning_profile"])["mode"].raw == "Auto"
        or cluster["aci_connector_linux"].items()
    )


def _last_part(identifier: Field) -> str:
    """The name at the end of a cloud resource's path."""
    return identifier.raw.rpartition("/")[2]


def _eks_node_group(address: str, values: Field, _: _State) -> Iterator[Pool]:
    draft = Draft(values, "node group", address, cluster=values["cluster_name"].text or "")
    eks.managed_group(
        draft,
        name=values["node_group_name"],
        image=values["ami_type"],
        instance_types=values["instance_types"],
        capacity_type=values["capacity_type"],
    )
    draft.add_labels(values["labels"])
    draft.add_taints(taints.from_objects(values["taint"], taints.UPPER_CASE))
    scaling = block(values["scaling_config"])
    draft.resize(scaling["min_size"], scaling["max_size"])
    yield draft.declared()


def _eks_fargate_profile(address: str, values: Field, _: _State) -> Iterator[Pool]:
    draft = Draft(values, "Fargate profile", address, cluster=values["cluster_name"].text or "")
    yield eks.fargate_profile(draft, values["selector"])


def _eks_cluster(address: str, values: Field, _: _State) -> Iterator[Pool]:
    auto_mode = block(values["compute_config"])
    if auto_mode["node_pools"].items():
        yield from eks.auto_mode_pools(
            auto_mode["enabled"], auto_mode["node_pools"], values["name"].text or ""
        )


def _gke_node_pool(address: str, values: Field, _: _State) -> Iterator[Pool]:
    draft = Draft(values, "node pool", address, cluster=_last_part(values["cluster"]))
    yield gke.node_pool(draft, values, values["name"])


def _gke_cluster(address: str, values: Field, state: _State) -> Iterator[Pool]:
    """Its `node_pool` list also mirrors the pools that are resources of their own."""
    cluster = values["name"].text or ""
    if values["enable_autopilot"].boolean:
        draft = Draft(values, "Autopilot cluster", address, "gke", cluster)
        draft.leave_open()
        yield draft.declared()
        return
    removes_default = values["remove_default_node_pool"].boolean
    listed = values["node_pool"].items()
    for pool in listed:
        name = pool["name"].raw
        if (cluster, name) not in state.gke_pools and not (
            removes_default and name == "default-pool"
        ):
            draft = Draft(values, "node pool", f"{address}.{pool.dotted}", cluster=cluster)
            yield gke.node_pool(draft, pool, pool["name"])
    if (
        not listed
        and not removes_default
        and (hidden(values["node_pool"]) or values["node_config"].items())
    ):
        draft = Draft(values, "default node pool of", address, cluster=cluster)
        yield gke.node_pool(draft, values, values["node_pool"]["name"])


def _aks_node_pool(address: str, values: Field, state: _State) -> Iterator[Pool]:
    identifier, clusters = values["kubernetes_cluster_id"], state.aks_clusters
    owner = clusters.get(identifier.raw)
    if owner is None and not identifier.raw and len(state.by_type[_AKS_CLUSTER]) == 1:
        (owner,) = clusters.values()  # A plan that creates the cluster does not know its id.
    cluster = owner["name"].raw if owner else _last_part(identifier)
    draft = Draft(values, "node pool", address, cluster=cluster)
    yield _aks_pool(draft, values, owner["location"].raw if owner else "")


def _aks_cluster(address: str, values: Field, _: _State) -> Iterator[Pool]:
    pool = block(values["default_node_pool"])
    draft = Draft(values, "node pool", f"{address}.default_node_pool", cluster=values["name"].raw)
    reserved = pool["only_critical_addons_enabled"]
    if reserved.boolean:
        draft.platform_taint("AKS", reserved, "CriticalAddonsOnly", "true")
    draft.unknown_taints = hidden(reserved)
    draft.label("kubernetes.azure.com/mode", pool, "system")
    yield _aks_pool(draft, pool, values["location"].raw)


def _aks_pool(draft: Draft, pool: Field, location: str) -> Pool:
    draft.add_taints(taints.from_strings(pool["node_taints"]))
    aks.agent_pool(
        draft,
        name=pool["name"],
        size=pool["vm_size"],
        os=pool["os_type"],
        priority=pool["priority"],
    )
    aks.add_zones(draft, first(pool["zones"], pool["availability_zones"]), location)
    if mode := pool["mode"].text:
        draft.label("kubernetes.azure.com/mode", pool["mode"], mode.lower())
    draft.add_labels(pool["node_labels"])
    autoscaled = first(pool["auto_scaling_enabled"], pool["enable_auto_scaling"])
    if autoscaled.boolean or hidden(autoscaled):
        draft.resize(pool["min_count"], pool["max_count"])
    else:
        draft.resize(pool["node_count"], pool["node_count"])
    return draft.declared()


_READERS: dict[str, Callable[[str, Field, _State], Iterator[Pool]]] = {
    "aws_eks_cluster": _eks_cluster,
    "aws_eks_node_group": _eks_node_group,
    "aws_eks_fargate_profile": _eks_fargate_profile,
    _GKE_CLUSTER: _gke_cluster,
    _GKE_POOL: _gke_node_pool,
    _AKS_CLUSTER: _aks_cluster,
    _AKS_POOL: _aks_node_pool,
}
