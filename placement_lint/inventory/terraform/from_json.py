"""The pools in the output of `terraform show -json`."""

from collections.abc import Iterator

from placement_lint.inventory.reading import block
from placement_lint.inventory.terraform.declared import Declared
from placement_lint.inventory.terraform.json_file import Resource, TerraformFile
from placement_lint.inventory.terraform.resources import (
    AKS_CLUSTER,
    AKS_POOL,
    GKE_POOL,
    KINDS,
    SELF_MANAGED,
    other_nodes,
)
from placement_lint.model.document import Field
from placement_lint.model.pool import Inventory, Pool

# Resources that make nodes whose labels and taints the file does not show.
_OTHER_NODE_SOURCES = (SELF_MANAGED, "spotinst_ocean")


def json_inventory(text: str, path: str) -> Inventory:
    """Each pool is named by its resource's address."""
    file = TerraformFile(text, path)
    after = _State(file, file.after())
    before = _State(file, file.before()).pools() if file.is_plan else None
    return Inventory(after.pools(), not after.shows_other_nodes(), before)


class _State:
    """The resources at one time: of a state, or of a plan before or after it is applied."""

    def __init__(self, file: TerraformFile, resources: list[Resource]) -> None:
        self._resources = resources
        self._by_type: dict[str, list[tuple[str, Field]]] = {kind: [] for kind in KINDS}
        for resource in resources:
            if resource.type in KINDS and resource.type != SELF_MANAGED:
                self._by_type[resource.type].append((resource.address, file.field(resource)))

    def pools(self) -> tuple[Pool, ...]:
        return tuple(pool for one in self._declared() for pool in KINDS[one.type].read(one))

    def _declared(self) -> Iterator[Declared]:
        for name, kind in KINDS.items():
            for address, values in self._by_type[name]:
                cluster = self._owner(values[kind.reference], kind.owner) if kind.owner else values
                called = cluster["name"].raw if cluster else _last_part(values[kind.reference])
                own = frozenset(
                    pool["name"].raw
                    for _, pool in self._by_type[GKE_POOL]
                    if not kind.owner and _last_part(pool["cluster"]) == called
                )
                yield Declared(name, address, values, called, cluster, own)

    def _owner(self, reference: Field, kind: str) -> Field | None:
        clusters = [values for _, values in self._by_type[kind]]
        if not reference.raw and len(clusters) == 1:
            return clusters[0]  # A plan that creates the cluster does not know its id.
        return next((one for one in clusters if one["id"].raw == reference.raw != ""), None)

    def shows_other_nodes(self) -> bool:
        """Whether something here makes nodes, or proves that there are nodes, beyond the pools."""
        clusters = [v for t, kind in KINDS.items() if not kind.owner for _, v in self._by_type[t]]
        return (
            any(map(_makes_other_nodes, self._resources))
            or any(map(other_nodes, clusters))
            or any(values["enable_autopilot"].boolean for values in clusters)
            or any(block(values["compute_config"])["enabled"].boolean for values in clusters)
            # An AKS cluster always has a default pool, which is declared with it.
            or bool(self._by_type[AKS_POOL] and not self._by_type[AKS_CLUSTER])
        )


def _makes_other_nodes(resource: Resource) -> bool:
    names = f"{resource.address} {resource.values.get('chart')}".lower()
    return resource.type.startswith(_OTHER_NODE_SOURCES) or "karpenter" in names


def _last_part(identifier: Field) -> str:
    """The name at the end of a cloud resource's path."""
    return identifier.raw.rpartition("/")[2]
