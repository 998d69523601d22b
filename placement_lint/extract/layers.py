"""Layers that were not rendered together: what one lacks, another may supply."""

import posixpath
import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from placement_lint.extract.fragments import key_path
from placement_lint.model.document import Document
from placement_lint.model.workload import Workload
from placement_lint.scheduling.validation.layout import pod_template
from placement_lint.sources.workspace import Workspace

_LARGEST_FAMILY = 200
"""More workloads than this under one name are copies, not layers."""
_COMMON_VALUES = ("values", "common", "base", "../values", "../base/values", "../common/values")
_SHARED_KEYS = ("global", "defaultPodOptions")

Key = TypeVar("Key", bound=Hashable)
_Layers = tuple[Workload, list[Workload]]


class PatchFiles:
    """Tells the files that a kustomization lists as patches, parsing as few as it can."""

    def __init__(self, workspace: Workspace, kustomizations: Mapping[str, str]) -> None:
        self._workspace = workspace
        self._naming: dict[str, list[str]] = {}
        self._listed: dict[str, set[str]] = {}
        for path, text in kustomizations.items():
            for name in (
                set(re.findall(r"(?<![\w.-])[\w.-]+\.(?:ya?ml|json)\b", text))
                if "patches" in text
                else ()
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


def with_other_layers(workloads: list[Workload], patch_files: PatchFiles) -> list[Workload]:
    """The workloads, with what their other layers may add marked as unknown."""
    written = [workload for workload in workloads if workload.document.outermost.origin is None]
    layers: dict[Workload, list[Workload]] = {}
    for workload, others in (
        *_patched(written, patch_files),
        *_stacked_values(written),
        *_inherited([workload for workload in workloads if not workload.whole]),
    ):
        layers.setdefault(workload, []).extend(other for other in others if other is not workload)
    return [_widened(workload, layers.get(workload)) for workload in workloads]


def _widened(workload: Workload, layers: list[Workload] | None) -> Workload:
    if not layers:
        return workload
    pods = [layer.pod for layer in layers]
    keys = {toleration.key for pod in pods for toleration in pod.tolerations}
    unknown = workload.pod.unknown_tolerations.union(keys, *(p.unknown_tolerations for p in pods))
    return replace(workload, patched=True, pod=replace(workload.pod, unknown_tolerations=unknown))


def _grouped(
    workloads: list[Workload], key: Callable[[Workload], Key]
) -> dict[Key, list[Workload]]:
    groups: dict[Key, list[Workload]] = {}
    for workload in workloads:
        groups.setdefault(key(workload), []).append(workload)
    return groups


def _target(workload: Workload) -> tuple[str, str]:
    """The kind and name of the object that a workload is, or patches."""
    document = workload.document
    entry = document.host.parent if document.host is not None else None
    if entry is not None and entry["target"]:
        return entry.at("target.kind").raw, entry.at("target.name").raw
    return document.kind, document.name


def _patched(workloads: list[Workload], patch_files: PatchFiles) -> Iterator[_Layers]:
    """An object and its patches. Two objects of one name are alternatives, and no layers."""

    def is_patch(workload: Workload) -> bool:
        document = workload.document
        inline = document.host is not None and document.host.name == "patch"
        half = not workload.whole and pod_template(document) is not None
        return inline or half or patch_files.holds(document.path)

    for (_, name), family in _grouped(workloads, _target).items():
        if name and 1 < len(family) <= _LARGEST_FAMILY and (patches := [*filter(is_patch, family)]):
            yield from ((member, family if member in patches else patches) for member in family)


def _stacked_values(workloads: list[Workload]) -> Iterator[_Layers]:
    """An environment's values lie over the common ones beside them, above them or in a base."""
    values = [workload for workload in workloads if not workload.document.kind]
    by_file = _grouped(values, lambda w: (posixpath.splitext(w.document.path)[0], key_path(w.at)))
    for (stem, route), own in by_file.items():
        for below in _COMMON_VALUES:
            common = posixpath.normpath(posixpath.join(posixpath.dirname(stem), below))
            yield from ((workload, by_file.get((common, route), [])) for workload in own)


def _inherited(fragments: list[Workload]) -> Iterator[_Layers]:
    """In one document, a component inherits from above it, and from `global` beside it."""

    def scope(fragment: Workload) -> tuple[Document, tuple[str | int, ...]]:
        route = fragment.at.route
        return fragment.document, route[:-1] if fragment.at.name in _SHARED_KEYS else route

    scopes = _grouped(fragments, scope)
    parts = _grouped(fragments, lambda fragment: (fragment.document, fragment.at.route[:-1]))
    for fragment in fragments:
        document, route = fragment.document, fragment.at.route
        for depth in range(len(route) + 1):
            yield fragment, scopes.get((document, route[:depth]), [])
        if route == ("spec",):  # An operator's selector for all, and tolerations for each part.
            yield fragment, parts.get((document, route), [])
