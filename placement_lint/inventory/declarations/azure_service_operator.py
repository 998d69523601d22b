"""Azure Service Operator's `ManagedCluster` and `ManagedClustersAgentPool`."""

from collections.abc import Iterator

from placement_lint.inventory import taints
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.declarations.fields import review
from placement_lint.inventory.draft import Draft, draft_of
from placement_lint.inventory.platforms import aks
from placement_lint.inventory.reading import first, hidden
from placement_lint.model.document import Field
from placement_lint.model.pool import Pool

_GROUPS = ("containerservice.azure.com",)
_CLUSTER, _AGENT_POOL = "ManagedCluster", "ManagedClustersAgentPool"


def _cluster(top: Field, neighbours: Neighbours) -> Iterator[Pool]:
    """A profile only creates its pool where an object of the pool's own then looks after it."""
    cluster = top.document.name
    objects = neighbours.nearest(_AGENT_POOL, cluster, top, by="spec.owner.name")
    taken_over = {_azure_name(pool).raw for pool in objects}
    for profile in top.at("spec.agentPoolProfiles").items():
        name = profile["name"]
        if name.raw not in taken_over:
            draft = Draft(name or profile, "agent pool", name.raw or profile.dotted, "aks", cluster)
            yield _pool(draft, profile, name, top["spec"])


def _agent_pool(top: Field, neighbours: Neighbours) -> Iterator[Pool]:
    draft = draft_of(top, "agent pool", "aks")
    owner = top.at("spec.owner")
    draft.cluster = owner["name"].text or (owner["armId"].text or "").rpartition("/")[2]
    cluster = neighbours.only(_CLUSTER, draft.cluster, top)
    yield _pool(draft, top["spec"], _azure_name(top), cluster["spec"] if cluster else None)


def _azure_name(top: Field) -> Field:
    return first(top.at("spec.azureName"), top.at("metadata.name"))


def _pool(draft: Draft, spec: Field, name: Field, cluster: Field | None) -> Pool:
    draft.add_taints(taints.from_strings(spec["nodeTaints"]))
    aks.agent_pool(
        draft,
        name=name,
        size=spec["vmSize"],
        os=spec["osType"],
        priority=spec["scaleSetPriority"],
        mode=spec["mode"],
    )
    location = cluster["location"].text if cluster else None
    aks.add_zones(draft, spec["availabilityZones"], location or "")
    draft.add_labels(spec["nodeLabels"])
    draft.limit_pods(spec["maxPods"])
    aks.split_gpus(draft, spec["gpuInstanceProfile"])
    _resize(draft, spec)
    draft.beside.update(_other_nodes(cluster))
    review(draft, "agent pool", spec)
    return draft.declared()


def _resize(draft: Draft, spec: Field) -> None:
    autoscaled, power = spec["enableAutoScaling"], spec.at("powerState.code")
    if power.raw == "Stopped":
        draft.max_size, draft.size_at = 0, power
    elif autoscaled.boolean or hidden(autoscaled):
        draft.resize(spec["minCount"], spec["maxCount"])
    else:
        draft.resize(spec["count"], spec["count"])


def _other_nodes(cluster: Field | None) -> Iterator[str]:
    if cluster is None:
        return
    if cluster.at("nodeProvisioningProfile.mode").raw == "Auto" or (
        cluster.at("sku.name").raw == "Automatic"
    ):
        yield "node auto-provisioning"
    if cluster.at("addonProfiles.aciConnectorLinux.enabled").boolean:
        yield "virtual nodes"


DECLARATIONS = (
    Declaration(_CLUSTER, _GROUPS, _cluster, required=("spec.location", "spec.owner")),
    Declaration(_AGENT_POOL, _GROUPS, _agent_pool, required=("spec.owner",)),
)
