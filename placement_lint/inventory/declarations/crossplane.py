"""The EKS `NodeGroup` of Crossplane's AWS provider."""

from collections.abc import Iterator

from placement_lint.inventory import taints
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.declarations.fields import review
from placement_lint.inventory.draft import draft_of
from placement_lint.inventory.platforms import eks
from placement_lint.inventory.reading import block, first
from placement_lint.model.document import Field
from placement_lint.model.pool import REGION, Pool


def _read(top: Field, _: Neighbours) -> Iterator[Pool]:
    spec, initial = top.at("spec.forProvider"), top.at("spec.initProvider")
    draft = draft_of(top, "NodeGroup")
    draft.cluster = spec["clusterName"].text or spec.at("clusterNameRef.name").text or ""
    eks.managed_group(
        draft,
        name=top.at("metadata.annotations")["crossplane.io/external-name"] or draft.at,
        image=first(spec["amiType"], initial["amiType"]),
        instance_types=first(spec["instanceTypes"], initial["instanceTypes"]),
        capacity_type=first(spec["capacityType"], initial["capacityType"]),
    )
    draft.label_from(REGION, spec["region"])
    draft.add_labels(initial["labels"])
    draft.add_labels(spec["labels"])
    draft.add_taints(taints.from_objects(first(spec["taint"], initial["taint"]), taints.UPPER_CASE))
    scaling = block(spec["scalingConfig"])
    draft.resize(scaling["minSize"], scaling["maxSize"])
    review(draft, "NodeGroup", top)
    yield draft.declared()


DECLARATIONS = (
    Declaration(
        "NodeGroup",
        ("eks.aws.upbound.io", "eks.aws.m.upbound.io"),
        _read,
        required=("spec.forProvider.region", "spec.forProvider.scalingConfig"),
    ),
)
