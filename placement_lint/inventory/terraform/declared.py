"""A resource as the readers get it, whether from Terraform's JSON or from its source."""

from placement_lint.inventory.draft import Draft
from placement_lint.model.document import Field
from placement_lint.model.record import entity


@entity
class Declared:
    """`cluster` holds the values of the resource that makes its cluster, if that is at hand."""

    type: str
    address: str
    values: Field
    cluster_name: str = ""
    cluster: Field | None = None
    own_pools: frozenset[str] = frozenset()
    """For a cluster, the names of its pools that are resources of their own."""
    label: Field | None = None
    """In source, what the block or its instance is called. JSON names a pool by its address."""
    prefix_delegation: Field | None = None
    """The setting of its cluster's VPC CNI add-on."""

    def draft(self, kind: str, *names: Field, part: str = "") -> Draft:
        """`names` may give a name, or else a prefix. `part` is the nested block that has it."""
        if self.label is None:
            name = f"{self.address}.{part}" if part else self.address
            return Draft(self.values, kind, name, cluster=self.cluster_name)
        at = next((field for field in names if field.text), None)
        name = at.raw if at else f"{self.label.raw}.{part}" if part else self.label.raw
        draft = Draft(at or self.label, kind, name.rstrip("-_") or name, cluster=self.cluster_name)
        draft.listed = bool(part) or self.cluster is not None
        draft.has_suffix = at is not None and at is not names[0] and not names[0].unknown
        return draft
