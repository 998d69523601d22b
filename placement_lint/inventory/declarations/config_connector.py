"""Config Connector's `ContainerNodePool`."""

from collections.abc import Iterator

from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.draft import draft_of
from placement_lint.inventory.platforms import gke
from placement_lint.model.document import Field
from placement_lint.model.pool import Pool


def _read(top: Field, _: Neighbours) -> Iterator[Pool]:
    spec = top["spec"]
    draft = draft_of(top, "ContainerNodePool")
    cluster = spec.at("clusterRef.name").text or spec.at("clusterRef.external").text or ""
    draft.cluster = cluster.rpartition("/")[2]
    yield gke.node_pool(draft, spec, spec["resourceID"] or draft.at)


DECLARATIONS = (
    Declaration(
        "ContainerNodePool",
        ("container.cnrm.cloud.google.com",),
        _read,
        required=("spec.clusterRef", "spec.location"),
    ),
)
