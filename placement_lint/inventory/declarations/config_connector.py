"""Config Connector's `ContainerNodePool`, and the nodes that come with a `ContainerCluster`."""

from collections.abc import Iterator

from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.declarations.fields import review
from placement_lint.inventory.draft import Draft, draft_of
from placement_lint.inventory.platforms import gke
from placement_lint.inventory.reading import hidden
from placement_lint.model.document import Field
from placement_lint.model.pool import Pool

_GROUPS = ("container.cnrm.cloud.google.com",)
_NO_DEFAULT_POOL = "cnrm.cloud.google.com/remove-default-node-pool"


def _node_pool(top: Field, neighbours: Neighbours) -> Iterator[Pool]:
    spec = top["spec"]
    draft = draft_of(top, "ContainerNodePool")
    cluster = spec.at("clusterRef.name").text or spec.at("clusterRef.external").text or ""
    draft.cluster = cluster.rpartition("/")[2]
    if owner := neighbours.only("ContainerCluster", cluster, top):
        _join(draft, owner["spec"])
    review(draft, "ContainerNodePool", top)
    review(draft, "GKE nodeConfig", spec["nodeConfig"])
    yield gke.node_pool(draft, spec, spec["resourceID"] or draft.at)


def _cluster(top: Field, _: Neighbours) -> Iterator[Pool]:
    spec = top["spec"]
    draft = draft_of(top, "default node pool of")
    draft.cluster = draft.name
    if spec["enableAutopilot"].boolean:
        yield gke.autopilot(draft)
    elif top.at("metadata.annotations")[_NO_DEFAULT_POOL].raw != "true":
        _join(draft, spec)
        review(draft, "GKE nodeConfig", spec["nodeConfig"])
        if hidden(spec["enableAutopilot"]):
            draft.leave_open(spec["enableAutopilot"], "it may be an Autopilot cluster")
        yield gke.node_pool(draft, spec, "default-pool")


def _join(draft: Draft, cluster: Field) -> None:
    """What a pool takes from its cluster."""
    draft.limit_pods(cluster["defaultMaxPodsPerNode"])
    provisions = cluster.at("clusterAutoscaling.enabled")
    if provisions.boolean or hidden(provisions):
        draft.beside.add("node auto-provisioning")


DECLARATIONS = (
    Declaration(
        "ContainerNodePool", _GROUPS, _node_pool, required=("spec.clusterRef", "spec.location")
    ),
    Declaration("ContainerCluster", _GROUPS, _cluster, required=("spec.location",)),
)
