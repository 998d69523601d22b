"""The `Nodegroup` of AWS Controllers for Kubernetes."""

from collections.abc import Iterator

from placement_lint.inventory import taints
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.declarations.fields import review
from placement_lint.inventory.draft import draft_of
from placement_lint.inventory.platforms import eks
from placement_lint.model.document import Field
from placement_lint.model.pool import Pool


def _read(top: Field, _: Neighbours) -> Iterator[Pool]:
    spec = top["spec"]
    draft = draft_of(top, "Nodegroup")
    draft.cluster = spec["clusterName"].text or spec.at("clusterRef.from.name").text or ""
    eks.managed_group(
        draft,
        name=spec["name"],
        image=spec["amiType"],
        instance_types=spec["instanceTypes"],
        capacity_type=spec["capacityType"],
    )
    draft.add_labels(spec["labels"])
    draft.add_taints(taints.from_objects(spec["taints"], taints.UPPER_CASE))
    draft.resize(spec.at("scalingConfig.minSize"), spec.at("scalingConfig.maxSize"))
    review(draft, "Nodegroup", top)
    yield draft.declared()


DECLARATIONS = (
    Declaration(
        "Nodegroup", ("eks.services.k8s.aws",), _read, required=("spec.name", "spec.clusterName")
    ),
)
