"""A pool while its declaration is being read."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from placement_lint.inventory.known_keys import default_settings
from placement_lint.inventory.known_labels import known_labels
from placement_lint.inventory.kubelet import Kubelet
from placement_lint.inventory.reading import count, said, string, strings
from placement_lint.model.document import Field, is_literal
from placement_lint.model.gap import Gap, GapKind
from placement_lint.model.machine import Machines
from placement_lint.model.pod import NO_SCHEDULE, Request
from placement_lint.model.pool import (
    ARCH,
    CONTROL_PLANE,
    EVERY_LABEL,
    HOSTNAME,
    INSTANCE_TYPE,
    MASTER,
    OS,
    Label,
    Platform,
    PodFilter,
    Pool,
    Setter,
    Taint,
)
from placement_lint.model.pool_spec import Fault, NodeTemplate, PoolSpec, Stray
from placement_lint.model.prose import quoted
from placement_lint.scheduling.validation.names import key_fault, value_fault

KUBELET_LABELS = (HOSTNAME, OS, ARCH)
GIVE_NODES = "Give the real nodes too: `kubectl get nodes -o yaml > nodes.yaml`, then `--nodes`."
_MANAGED = ("eks", "gke", "aks")


@dataclass(slots=True)
class Draft:
    """The fields are those of `Pool` and `PoolSpec`, and what the room on a machine depends on."""

    at: Field
    kind: str
    name: str
    platform: Platform = ""
    cluster: str = ""
    labels: dict[str, Label] = field(default_factory=dict)
    open_labels: list[str] = field(default_factory=list)
    absent_labels: set[str] = field(default_factory=set)
    taints: list[Taint] = field(default_factory=list)
    startup_taints: tuple[Taint, ...] = ()
    unknown_taints: bool = False
    cordon: Field | None = None
    allocatable: dict[str, int] | None = None
    min_size: int = 0
    max_size: int | None = None
    size_at: Field | None = None
    listed: bool = False
    one_off: bool = False
    serves: tuple[PodFilter, ...] | None = None
    machines: Machines | None = None
    limits: tuple[Request, ...] = ()
    autoscaler: str = ""
    beside: set[str] = field(default_factory=set)
    gaps: list[Gap] = field(default_factory=list)

    labels_at: Field | None = None
    lookalikes: tuple[Field, ...] = ()
    strays: tuple[Stray, ...] = ()
    faults: tuple[Fault, ...] = ()
    max_pods: Field | None = None
    prefix_delegation: Field | None = None
    node_template: NodeTemplate | None = None
    has_suffix: bool = False

    kubelet: Kubelet = field(default_factory=Kubelet)
    devices: dict[str, int | None] = field(default_factory=dict)
    """How many of a device each node offers, in place of what its type has. None is unknown."""

    def label(self, key: str, at: Field, value: str | None, set_by: Setter = "") -> None:
        """Every node has the label. None leaves its value open."""
        self.labels[key] = Label(at, None if value is None else (value,), set_by=set_by)

    def label_from(self, key: str, values: Field) -> None:
        """Every node has the label, with one of the field's values if it gives any."""
        self.labels[key] = Label(values if values else self.at, strings(values))

    def label_os(self, image: Field) -> None:
        """Windows if the name of the node image says so; with no name, the default of Linux."""
        name = string(image)
        if name is not None and name.upper() != "CUSTOM":
            self.label(OS, image or self.at, "windows" if "windows" in name.lower() else "linux")

    def may_have(self, key: str, at: Field) -> None:
        self.labels[key] = Label(at, None, optional=True)

    def add_labels(self, mapping: Field, set_by: Setter | None = None) -> None:
        """Unless told otherwise, a managed platform hands them to the kubelet."""
        if set_by is None:
            set_by = "kubelet" if self.platform in _MANAGED else ""
        self.labels_at = mapping
        if said(mapping) and not mapping.is_mapping:
            self.open_labels.append(EVERY_LABEL)
        for key, value in mapping.entries().items():
            if is_literal(key):
                self.label(key, value, string(value), set_by)
                if self.kind != "Node":
                    self.vet_label(key)
            else:
                self.open_labels.append(EVERY_LABEL)

    def vet_label(self, key: str) -> None:
        """A label that no node can have is a fault of the pool. What was meant is unknown."""
        label = self.labels[key]
        remedy = (
            "Use up to 63 letters, digits, '-', '_' and '.', with a letter or digit at each end."
        )
        if fault := key_fault(key):
            message = f"No node of {self} can have the label {quoted(key)}: {fault}."
            self.faults += (Fault(label.at, message, "Write the key as prefix/name, or name."),)
            self.open_labels.append(EVERY_LABEL)
            del self.labels[key]
            return
        for value in label.values or ():
            if fault := value_fault(value):
                at = next((item for item in label.at.walk() if item.raw == value), label.at)
                message = f"No node of {self} can have {quoted(value)} as its {key}: {fault}."
                self.faults += (Fault(at, message, remedy),)
                self.labels[key] = replace(label, values=None)

    def not_labels(self, mapping: Field) -> None:
        """A mapping that may be mistaken for the labels of the nodes."""
        if mapping.entries():
            self.lookalikes += (mapping,)

    def stray(self, at: Field, name: str, home: Field) -> None:
        self.strays += (Stray(at, name, home),)

    def add_taints(self, taints: Iterable[Taint | None]) -> None:
        for taint in taints:
            if taint is None:
                self.unknown_taints = True
            else:
                self.taints.append(taint)

    def platform_taint(self, added_by: str, cause: Field, key: str, value: str = "") -> None:
        """A `NoSchedule` taint that nobody wrote. One that somebody did write stands instead."""
        if not any(taint.key == key and taint.effect == NO_SCHEDULE for taint in self.taints):
            self.taints.append(Taint(cause, key, value, NO_SCHEDULE, added_by))

    def resize(self, least: Field, most: Field) -> None:
        self.min_size = count(least) or 0
        limit = count(most)
        self.max_size = limit if limit is not None and limit >= self.min_size else None
        self.size_at = most or None

    def limit_pods(self, max_pods: Field) -> None:
        if said(max_pods):
            self.max_pods = max_pods
            pods = count(max_pods) or None
            self.kubelet = self.kubelet._replace(max_pods=pods, pods_by_addresses=False)

    def configure_kubelet(self, config: Field) -> None:
        """Take the reservations and pod limits of a `KubeletConfiguration`."""
        self.kubelet = self.kubelet.configured(config)
        self.limit_pods(config["maxPods"])

    def make_control_plane(self, cause: Field, tainted_by: str = "") -> None:
        """Give the nodes the role label, and with `tainted_by` the taint that goes with it."""
        self.label(CONTROL_PLANE, cause, "")
        self.may_have(MASTER, cause)  # Until Kubernetes 1.24, and later in some installers.
        if tainted_by:
            self.platform_taint(tainted_by, cause, CONTROL_PLANE)

    def leave_open(self, cause: Field | None = None, reason: str = "") -> None:
        """Something that cannot be read may add any label or taint. With a cause, it is a gap."""
        self.open_labels.append(EVERY_LABEL)
        self.unknown_taints = True
        if cause is not None:
            self.unsure(cause, f"{reason}, so the labels and taints of {self} are not all known")

    def unsure(
        self, at: Field, reason: str, remedy: str = GIVE_NODES, kind: GapKind = "not-evaluated"
    ) -> None:
        span = at.trace().field.head
        self.gaps.append(Gap(kind, span.path, span.line, reason, remedy))

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"

    def declared(self, lists_startup_taints: bool = False, settles_labels: bool = True) -> Pool:
        """The pool, with its machines, and the labels that its nodes may gain left open.

        Unless its format `lists_startup_taints` apart, those are told from the rest by their keys.
        A format that `settles_labels` shows all that decides a platform's, such as spot.
        """
        if not lists_startup_taints:
            passing = [t for t in self.taints if default_settings().role(t.key) == "startup"]
            self.taints = [taint for taint in self.taints if taint not in passing]
            self.startup_taints += tuple(passing)
        self._look_up_machines()
        platform = known_labels().platforms[self.platform]
        for key in KUBELET_LABELS:
            if key not in self.absent_labels:
                self.labels.setdefault(key, Label(self.at, None))
        if EVERY_LABEL not in self.open_labels:
            self.absent_labels |= platform.lacking | (platform.settled if settles_labels else set())
        self.open_labels += platform.open
        return self.exactly()

    def _look_up_machines(self) -> None:
        label = self.labels.get(INSTANCE_TYPE)
        if self.machines or self.allocatable or label is None or label.optional or not label.values:
            return
        from placement_lint.inventory.machines.choice import Setup, named_machines

        setup = Setup(self.platform, self.kubelet, tuple(sorted(self.devices.items())))
        self.machines = named_machines(label, setup)
        listed = {one.name for one in self.machines.types if one.known} if self.machines else ()
        if self.platform in _MANAGED:
            self.unlisted(label.at, [name for name in label.values if name not in listed])

    def unlisted(self, at: Field, names: list[str]) -> None:
        """Instance types or families of a cloud that we have a table for, which it lacks."""
        if names:
            reason = f"the table of instance types has no {', '.join(names[:4])}: room is unknown"
            remedy = "Check the spelling, or give the pool's `capacity` in a pool file."
            self.unsure(at, reason, remedy, "unknown-value")

    def exactly(self) -> Pool:
        """The pool, with no labels but those it was given."""
        prefixes = [EVERY_LABEL] if EVERY_LABEL in self.open_labels else self.open_labels
        return Pool(
            self.at,
            self.kind,
            self.name,
            labels=self.labels,
            open_labels=tuple(dict.fromkeys(prefixes)),
            absent_labels=frozenset(self.absent_labels - self.labels.keys()),
            taints=tuple(dict.fromkeys(self.taints)),
            startup_taints=self.startup_taints,
            unknown_taints=self.unknown_taints,
            cordon=self.cordon,
            allocatable=self.allocatable,
            min_size=self.min_size,
            max_size=self.max_size,
            platform=self.platform,
            cluster=self.cluster,
            listed=self.listed,
            one_off=self.one_off,
            serves=self.serves,
            machines=self.machines,
            limits=self.limits,
            size_at=self.size_at,
            autoscaler=self.autoscaler,
            beside=frozenset(self.beside),
            gaps=tuple(self.gaps),
            spec=PoolSpec(
                self.labels_at,
                self.lookalikes,
                self.strays,
                self.faults,
                self.max_pods,
                self.prefix_delegation,
                self.node_template,
                self.has_suffix,
            ),
        )


def draft_of(top: Field, kind: str, platform: Platform = "") -> Draft:
    """A draft for a Kubernetes object that declares one pool under its own name."""
    draft = Draft(top.at("metadata.name"), kind, top.document.name or "(unnamed)", platform)
    if kind != "Node":
        draft.not_labels(top.at("metadata.labels"))
    return draft
