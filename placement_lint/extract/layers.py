"""Layers that were not rendered together: what one lacks, another may supply."""

import posixpath
import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace

from placement_lint.extract.fragments import key_path
from placement_lint.model.document import Document, Field
from placement_lint.model.workload import Workload
from placement_lint.sources.workspace import Workspace

_LARGEST_FAMILY = 200
"""More workloads than this under one name are copies, not layers."""


class PatchFiles:
    """Tells the files that a kustomization lists as patches, parsing as few as it can."""

    def __init__(self, workspace: Workspace, kustomizations: Mapping[str, str]) -> None:
        self._workspace = workspace
        self._naming: dict[str, list[str]] = {}
        self._listed: dict[str, set[str]] = {}
        for path, text in kustomizations.items():
            for name in (
                set(re.findall(r"[\w.-]+\.(?:ya?ml|json)\b", text)) if "patches" in text else ()
            ):
                self._naming.setdefault(name, []).append(path)

    def holds(self, path: str) -> bool:
        candidates = self._naming.get(posixpath.basename(path), ())
        return any(path in self._patches(kustomization) for kustomization in candidates)

    def _patches(self, kustomization: str) -> set[str]:
        if kustomization not in self._listed:
            folder = posixpath.dirname(kustomization)
            self._listed[kustomization] = {
                posixpath.normpath(posixpath.join(folder, item.raw or item["path"].raw))
                for document in self._workspace.documents(kustomization)
                for key in ("patches", "patchesStrategicMerge")
                for item in document.top[key].items()
            }
        return self._listed[kustomization]


def _target(holder: Field) -> tuple[str, str]:
    """The kind and name of the object that a workload is, or patches."""
    document = holder.document
    entry = document.host.parent if document.host is not None else None
    if entry is not None and entry["target"]:
        return entry.at("target.kind").raw, entry.at("target.name").raw
    return document.kind, document.name


def _family(workload: Workload) -> Hashable:
    """What the layers of one workload have in common."""
    kind, name = _target(workload.at)
    if name:
        return kind, name
    # Values files for one chart lie in one folder, or in sibling folders.
    folder = posixpath.dirname(workload.document.path)
    return posixpath.dirname(folder), key_path(workload.at)


def _is_layer(workload: Workload) -> bool:
    return not workload.whole and workload.document.outermost.origin is None


def _tolerated(workloads: Iterable[Workload]) -> set[str]:
    pods = [workload.pod for workload in workloads]
    return {t.key for pod in pods for t in pod.tolerations}.union(
        *(p.unknown_tolerations for p in pods)
    )


def with_other_layers(workloads: list[Workload]) -> list[Workload]:
    """The workloads, with what their other layers may add marked as unknown."""
    families: dict[Hashable, list[Workload]] = {}
    by_document: dict[Document, dict[tuple[str | int, ...], list[Workload]]] = {}
    for workload in workloads:
        if not workload.document.outermost.origin:
            families.setdefault(_family(workload), []).append(workload)
        if not workload.whole:
            routes = by_document.setdefault(workload.document, {})
            routes.setdefault(_scope(workload), []).append(workload)
    relatives = {
        w: kin for kin in families.values() if 1 < len(kin) <= _LARGEST_FAMILY for w in kin
    }
    return [_widened(w, relatives.get(w, []), by_document.get(w.document, {})) for w in workloads]


def _scope(fragment: Workload) -> tuple[str | int, ...]:
    """The keys below which a fragment's values hold. `global` values hold for its neighbours."""
    route = fragment.at.route
    return route[:-1] if route[-1:] in (("global",), ("defaultPodOptions",)) else route


def _widened(
    workload: Workload,
    relatives: list[Workload],
    scopes: Mapping[tuple[str | int, ...], list[Workload]],
) -> Workload:
    layers = [
        other
        for other in relatives
        if other.document is not workload.document
        and (_is_layer(other) or (other.whole and _is_layer(workload)))
        and _may_stack(workload, other)
    ]
    if not workload.whole:
        route = workload.at.route
        layers += (
            w for n in range(len(route) + 1) for w in scopes.get(route[:n], ()) if w is not workload
        )
        if (
            workload.at.name == "spec"
        ):  # An operator's selector for all, and tolerations for each part.
            layers += (w for scope, ws in scopes.items() if scope[:-1] == route for w in ws)
    if not layers:
        return workload
    unknown = workload.pod.unknown_tolerations | _tolerated(layers)
    return replace(workload, patched=True, pod=replace(workload.pod, unknown_tolerations=unknown))


def _may_stack(one: Workload, other: Workload) -> bool:
    """Two environments' values are alternatives; only the chart's own lie under both."""
    if _target(one.at)[1]:
        return True
    return posixpath.basename(other.document.path).partition(".")[0] in ("values", "common", "base")
