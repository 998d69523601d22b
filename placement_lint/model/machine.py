"""Instance types: what the nodes of a declared pool can be."""

from collections.abc import Mapping
from dataclasses import field

from placement_lint.model.document import Field
from placement_lint.model.record import entity


@entity
class Machine:
    """One instance type, as a node of one pool. Amounts are in thousandths of each unit.

    A resource that is not listed is unknown. So is all about a type that is in no table, but for
    the labels that name it.
    """

    name: str
    labels: Mapping[str, str]
    capacity: Mapping[str, int] = field(default_factory=dict)
    """The machine itself, which no setting can enlarge."""
    allocatable: Mapping[str, int] = field(default_factory=dict)
    """An estimate of what pods can have."""
    addresses: int | None = None
    """On EC2, the pods that the VPC CNI has addresses for, unless it delegates prefixes."""

    @property
    def known(self) -> bool:
        return bool(self.capacity)


@entity
class Machines:
    """The instance types that a pool may launch, largest first. `at` is what chooses them."""

    at: Field
    types: tuple[Machine, ...]
    keys: frozenset[str]
    """The labels that a type settles: where it does not list one, its node lacks it."""
    names: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For a pool that would also take types that are in no table: the values that the table has
    for each label that names hardware. Any other value may be that of such a type."""
