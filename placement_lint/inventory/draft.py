"""A pool while its declaration is being read."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from placement_lint.inventory.known_keys import default_settings
from placement_lint.inventory.known_labels import known_labels
from placement_lint.inventory.reading import count, said, string, strings
from placement_lint.model.document import Field, is_literal
from placement_lint.model.pod import NO_SCHEDULE
from placement_lint.model.pool import (
    ARCH,
    CONTROL_PLANE,
    HOSTNAME,
    MASTER,
    OS,
    Label,
    Platform,
    PodFilter,
    Pool,
    Taint,
)

KUBELET_LABELS = (HOSTNAME, OS, ARCH)
EVERY_LABEL = ""


@dataclass(slots=True)
class Draft:
    """The fields are those of `Pool`."""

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
    serves: tuple[PodFilter, ...] | None = None

    def label(self, key: str, at: Field, value: str | None) -> None:
        """Every node has the label. None leaves its value open."""
        self.labels[key] = Label(at, None if value is None else (value,))

    def label_from(self, key: str, values: Field) -> None:
        """Every node has the label, with one of the field's values if it gives any."""
        self.labels[key] = Label(values if values else self.at, strings(values))

    def label_os(self, image: Field) -> None:
        """Windows if the name of the node image says so; with no name, the default of Linux."""
        name = string(image)
        if name is not None and name != "CUSTOM":
            self.label(OS, image or self.at, "windows" if "windows" in name.lower() else "linux")

    def may_have(self, key: str, at: Field) -> None:
        self.labels[key] = Label(at, None, optional=True)

    def add_labels(self, mapping: Field) -> None:
        if said(mapping) and not mapping.is_mapping:
            self.open_labels.append(EVERY_LABEL)
        for key, value in mapping.entries().items():
            if is_literal(key):
                self.label(key, value, string(value))
            else:
                self.open_labels.append(EVERY_LABEL)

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

    def make_control_plane(self, cause: Field, tainted_by: str = "") -> None:
        """Give the nodes the role label, and with `tainted_by` the taint that goes with it."""
        self.label(CONTROL_PLANE, cause, "")
        self.may_have(MASTER, cause)  # Until Kubernetes 1.24, and later in some installers.
        if tainted_by:
            self.platform_taint(tainted_by, cause, CONTROL_PLANE)

    def leave_open(self) -> None:
        """Something that cannot be read may add any label or taint."""
        self.open_labels.append(EVERY_LABEL)
        self.unknown_taints = True

    def declared(self, lists_startup_taints: bool = False) -> Pool:
        """The pool, with the labels that its nodes may gain once they run left open.

        Unless its format `lists_startup_taints` apart, those are told from the rest by their keys.
        """
        if not lists_startup_taints:
            passing = [t for t in self.taints if default_settings().role(t.key) == "startup"]
            self.taints = [taint for taint in self.taints if taint not in passing]
            self.startup_taints += tuple(passing)
        platform = known_labels().platforms[self.platform]
        for key in KUBELET_LABELS:
            if key not in self.absent_labels:
                self.labels.setdefault(key, Label(self.at, None))
        if EVERY_LABEL not in self.open_labels:
            self.absent_labels |= platform.settled
        self.open_labels += platform.open
        return self.exactly()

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
            serves=self.serves,
        )


def draft_of(top: Field, kind: str, platform: Platform = "") -> Draft:
    """A draft for a Kubernetes object that declares one pool under its own name."""
    name = top.at("metadata.name")
    return Draft(name, kind, top.document.name or "(unnamed)", platform)
