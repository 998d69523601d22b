"""What a pool's declaration shows beyond its nodes: what tells whether the pool can do its job."""

from collections.abc import Mapping
from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.model.record import entity


class Stray(NamedTuple):
    """A key that the declaration does not have, and which is meant as `name` inside `home`."""

    at: Field
    name: str
    home: Field


class Fault(NamedTuple):
    """What is wrong as written, though the declaration could be read."""

    at: Field
    message: str
    remedy: str


class NodeTemplate(NamedTuple):
    """What a group's tags tell Cluster Autoscaler of its nodes. `at` is the group's tags.

    A label's value is None where it cannot be read. Taints are given by key.
    """

    at: Field
    labels: Mapping[str, str | None]
    taints: frozenset[str]


@entity
class PoolSpec:
    labels_at: Field | None = None
    """Where the labels of its nodes are written, or would be."""
    not_labels: tuple[Field, ...] = ()
    """Mappings that look like labels and reach no node, such as cloud tags."""
    strays: tuple[Stray, ...] = ()
    faults: tuple[Fault, ...] = ()
    max_pods: Field | None = None
    prefix_delegation: Field | None = None
    """The VPC CNI's setting for the whole cluster, where it stands beside the pool."""
    node_template: NodeTemplate | None = None
    """For a group that Cluster Autoscaler knows by its tags alone."""
    has_suffix: bool = False
    """The pool's name is only the start of the one that it is given when it is made."""
