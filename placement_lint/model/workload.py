"""Workloads: complete pod specs, and the fragments of them that most repositories hold."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field

from placement_lint.model.document import Document, Field
from placement_lint.model.inputs import Block
from placement_lint.model.pod import Pod
from placement_lint.model.record import entity, record

FRAGMENT = "Fragment"
RELEASE = "Release"
"""The kind of a workload of unknown shape: an unrendered release that sets no placement."""
REVISION = "(revision)"
"""Stands for the value of a label that a controller makes up, such as `pod-template-hash`."""


@record
class Rollout:
    """A rolling update, with the number of pods that it may take down at first."""

    at: Field
    unavailable: int


@record
class Claim:
    """A PersistentVolumeClaim, or a StatefulSet's template for one.

    A `storage_class` of None asks for the default class.
    """

    at: Field = field(compare=False)
    volume: str
    storage_class: str | None
    access_modes: tuple[str, ...]
    has_node: bool = False
    """An annotation has chosen its node in the scheduler's place."""


@entity
class Workload:
    """A *whole* workload is a complete pod spec. A *fragment* is any other mapping with placement
    fields; what it lacks, another layer may supply.
    """

    at: Field
    """The mapping that holds the placement fields."""
    kind: str
    name: str
    title: str
    """The workload as messages name it: `Deployment shop/web`."""
    pod: Pod
    blocks: tuple[Block, ...] = ()
    """Its placement fields, as written."""
    whole: bool = True
    pod_spec: Field | None = None
    """The pod spec that a fragment is, or stands in, inside a custom resource or a config."""
    patched: bool = False
    """A patch that was not rendered may change its placement."""
    disabled: bool = False
    """A fragment at or below an `enabled: false`, or helmfile's `installed: false`."""
    agent: bool = False
    """It runs on every node: a DaemonSet, or a fragment that plainly configures one."""
    node_service: str = ""
    """What every node needs this agent for, such as `storage`."""
    device: str = ""
    """If only the nodes with a device need it: that resource, such as `nvidia.com/gpu`."""
    long_running: bool | None = True
    """None for a fragment of unknown use."""
    replicas: int | None = 1
    """None when it is not known, or is not for the manifest to say."""
    replicas_at: Field | None = None
    rollout: Rollout | None = None
    claim_templates: Mapping[str, Claim] = field(default_factory=dict)
    live: bool = False
    """A pod as the API server holds it: admission has already added what it adds."""
    owner: str = ""
    """The kind of the controller that made it."""
    finished: bool = False

    def __str__(self) -> str:
        return self.title

    @property
    def document(self) -> Document:
        return self.at.document

    @property
    def key(self) -> str:
        """Tells the workload from others in its file or rendering, whatever its lines."""
        return f"{self.kind} {self.pod.namespace}/{self.name}"

    @property
    def is_daemon_set(self) -> bool:
        return self.whole and self.kind == "DaemonSet"

    @property
    def has_known_shape(self) -> bool:
        return self.whole or self.kind != RELEASE

    @property
    def complete(self) -> bool:
        """Whether what the workload lacks is really missing from its pods."""
        return self.whole and not self.patched

    @property
    def labels_at(self) -> Field:
        """The labels of a whole workload's pods."""
        return (self.at.parent or self.at).at("metadata.labels")

    @property
    def annotations_at(self) -> Field:
        """Its pods' annotations. Charts call them `podAnnotations`."""
        return self.at["podAnnotations"] or (self.at.parent or self.at).at("metadata.annotations")

    @property
    def controller(self) -> str:
        """For a pod in a dump, what made it: `ReplicaSet shop/web-5d4f`."""
        owners = self.document.top.at("metadata.ownerReferences").items() if self.owner else ()
        names = (item["name"].raw for item in owners if item["controller"].boolean)
        return next((f"{self.owner} {self.pod.namespace}/{name}" for name in names), "")

    def is_controller_of(self, other: Workload) -> bool:
        """Whether the other is a pod, from a dump, that was made from this one's template."""
        return (
            bool(other.owner)
            and other.pod.namespace == self.pod.namespace
            and all(v in (REVISION, other.pod.labels.get(k)) for k, v in self.pod.labels.items())
        )

    def written(self, kind: str) -> Field:
        """The placement field of that kind, however it is spelled, or where it would go."""
        return next((block.at for block in self.blocks if block.kind == kind), self.at[kind])
