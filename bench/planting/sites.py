"""Where a fault can be planted.

Sites are told by their YAML alone. Asking `extract` or `render` would plant only where the
product already looks.
"""

import posixpath
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from placement_lint.model.document import Document, Field
from placement_lint.sources.snapshot import Snapshot
from placement_lint.sources.walk import walk

_POOL_SPECS = {
    "MachineSet": "spec.template.spec",
    "Node": "spec",
    "NodePool": "spec.template.spec",
    "Provisioner": "spec",
}


class Kind(StrEnum):
    DEPLOYMENT = "Deployment"
    STATEFUL_SET = "StatefulSet"
    DAEMON_SET = "DaemonSet"
    BASE = "base"
    """A Deployment that the kustomization beside it lists."""
    FRAGMENT = "fragment"
    """Any other mapping with a `tolerations` key, if only an empty one."""
    CHART = "chart"
    """The top of a local chart's `values.yaml`."""
    POOL = "pool"


_WORKLOADS = (Kind.DEPLOYMENT, Kind.STATEFUL_SET, Kind.DAEMON_SET)


class Site(NamedTuple):
    """`at` is the mapping that takes the fault, in the file's document of that `number`."""

    kind: Kind
    number: int
    at: Field

    @property
    def path(self) -> str:
        return self.at.document.path


def sites_in(folder: Path) -> list[Site]:
    snapshot = Snapshot(folder)
    return [
        Site(kind, number, at)
        for path, what in walk(snapshot, folder)
        if what == "file" and path.endswith((".yaml", ".yml"))
        for number, document in enumerate(snapshot.documents(path))
        for kind, at in _places(document, snapshot)
    ]


def _places(document: Document, snapshot: Snapshot) -> Iterator[tuple[Kind, Field]]:
    top, (folder, name) = document.top, posixpath.split(document.path)
    pod = top.at("spec.template.spec")
    containers = pod["containers"].items()
    if document.kind in _WORKLOADS and containers and all(item["image"] for item in containers):
        yield Kind(document.kind), pod
        beside = snapshot.documents(posixpath.join(folder, "kustomization.yaml"))
        listed = (
            posixpath.normpath(entry)
            for kustomization in beside
            if kustomization.kind != "Component"
            for entry in kustomization.top["resources"].strings
        )
        if document.kind == Kind.DEPLOYMENT and name in listed:
            yield Kind.BASE, pod
    elif document.kind in _POOL_SPECS:
        if (spec := top.at(_POOL_SPECS[document.kind])).is_mapping:
            yield Kind.POOL, spec
    else:
        yield from ((Kind.FRAGMENT, at) for at in top.walk() if "tolerations" in at.entries())
        if name == "values.yaml" and snapshot.text(posixpath.join(folder, "Chart.yaml")):
            yield Kind.CHART, top
