"""Layers that were not rendered together: what one lacks, another may supply."""

import posixpath
import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from typing import TypeVar

from placement_lint.model.paths import beside
from placement_lint.model.workload import Workload
from placement_lint.scheduling.validation.layout import pod_template
from placement_lint.sources.tables import table
from placement_lint.workloads.fragments import key_path
from placement_lint.workloads.kustomizations import Kustomizations

_LARGEST_FAMILY = 200
"""More workloads than this under one name are copies, not layers."""
_COMMON_VALUES = ("values", "common", "base", "../values", "../base/values", "../common/values")
_PLAIN_NAME = re.compile(r"[\w.-]+")

Key = TypeVar("Key", bound=Hashable)
_Route = tuple[str | int, ...]
_Layers = tuple[Workload, list[Workload]]


def with_other_layers(
    workloads: list[Workload], defaults: list[Workload], kustomizations: Kustomizations
) -> list[Workload]:
    """The workloads, with what their other layers may add marked as unknown.

    `defaults` are the values of rendered charts, which are not judged themselves.
    """
    written = [workload for workload in workloads if workload.document.outermost.origin is None]
    layers: dict[Workload, list[Workload]] = {}
    for workload, others in (
        *_patched(written, kustomizations),
        *_post_rendered(workloads),
        *_stacked_values(written + defaults),
        *_inline_values(written),
        *_inherited([workload for workload in workloads if not workload.whole]),
    ):
        layers.setdefault(workload, []).extend(other for other in others if other is not workload)
    return [_widened(workload, layers.get(workload)) for workload in workloads]


def in_kustomized_namespace(workload: Workload, kustomizations: Kustomizations) -> Workload:
    """The workload, with its namespace unknown if a kustomization may yet set it."""
    document, pod = workload.document.outermost, workload.pod
    if (
        document.origin
        or document.namespace
        or document.path not in kustomizations.given_a_namespace
    ):
        return workload
    return replace(workload, pod=replace(pod, unknown=pod.unknown | {"namespace"}))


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


def _patched(workloads: list[Workload], kustomizations: Kustomizations) -> Iterator[_Layers]:
    """An object and its patches. Two objects of one name are alternatives, and no layers."""

    def is_patch(workload: Workload) -> bool:
        document = workload.document
        inline = document.host is not None and document.host.name == "patch"
        half = not workload.whole and pod_template(document) is not None
        return inline or half or bool(kustomizations.patching_with(document.path))

    for (_, name), family in _grouped(workloads, _target).items():
        if name and 1 < len(family) <= _LARGEST_FAMILY and (patches := [*filter(is_patch, family)]):
            yield from ((member, family if member in patches else patches) for member in family)
    by_file = _grouped([w for w in workloads if w.whole], lambda workload: workload.document.path)
    for patch in workloads:
        kind, name = _target(patch)
        if not _PLAIN_NAME.fullmatch(name) and is_patch(patch):  # It may mean any object.
            for path in kustomizations.reach_of_patch(patch.document.path) & by_file.keys():
                yield from ((w, [patch]) for w in by_file[path] if kind in ("", w.kind))


def _post_rendered(workloads: list[Workload]) -> Iterator[_Layers]:
    """A HelmRelease's values, as they stand or merged, and the patches of its `postRenderers`."""

    def is_patch(workload: Workload) -> bool:
        host = workload.document.host
        return host is not None and "postRenderers" in host.route

    patches = [workload for workload in workloads if is_patch(workload)]
    for workload in workloads if patches else ():
        own = workload.document.outermost
        merged_from = own.origin.entry_points if own.origin and not own.origin.rendered else ()
        for patch in patches:
            if patch.document.outermost is own or patch.document.home in merged_from:
                yield workload, [patch]


def _stacked_values(workloads: list[Workload]) -> Iterator[_Layers]:
    """An environment's values lie over the common ones beside them, above them or in a base.

    With none there, a key path of several steps shows which chart's `values.yaml` they are for.
    Its own list of tolerations replaces theirs.
    """
    values = [workload for workload in workloads if not workload.document.kind]
    by_file = _grouped(values, lambda w: (posixpath.splitext(w.document.path)[0], key_path(w.at)))
    of_charts: dict[str, list[Workload]] = {}
    for (stem, route), own in by_file.items():
        if posixpath.basename(stem) == "values" and "." in route:
            of_charts.setdefault(route, []).extend(w for w in own if w.pod.tolerations)
    for (stem, route), own in by_file.items():
        commons = (by_file.get((beside(stem, name), route), []) for name in _COMMON_VALUES)
        below = [workload for common in commons for workload in common]
        inheriting = (w for w in own if not w.written("tolerations").is_list)
        yield from ((workload, below or of_charts.get(route, [])) for workload in inheriting)


def _inline_values(workloads: list[Workload]) -> Iterator[_Layers]:
    """A kustomization's `helmCharts` lay `valuesInline` over `valuesFile`."""
    by_file = _grouped(workloads, lambda workload: workload.document.path)
    for workload in workloads:
        for at in (workload.at, *workload.at.ancestors()):
            if at.name == "valuesInline" and at.parent is not None:
                path = beside(workload.document.path, at.parent["valuesFile"].raw)
                yield workload, by_file.get(path, [])


def _inherited(fragments: list[Workload]) -> Iterator[_Layers]:
    """In one document, a component and what is shared with it complete each other.

    An operator also hands down what is written above a component. Charts seldom do.
    """
    for document, own in _grouped(fragments, lambda fragment: fragment.document).items():
        for shared in own if 1 < len(own) <= _LARGEST_FAMILY else ():
            if (scope := _scope(shared.at.route, is_object=bool(document.kind))) is None:
                continue
            parts = [part for part in own if part.at.route[: len(scope)] == scope]
            yield from ((part, [shared]) for part in parts)
            yield shared, parts
        for twins in _grouped(own, lambda fragment: fragment.at.route).values():
            yield from ((fragment, twins) for fragment in twins)


def _scope(route: _Route, is_object: bool) -> _Route | None:
    """The route below which a fragment's fields hold for others too, if they do."""
    known = table("workloads/fragments")
    holder = route[:-1] if route[-2:] == ("podTemplate", "spec") else route
    if holder and holder[-1] in known["global_keys"]:
        return ()
    if holder and holder[-1] in known["chart_keys"]:
        return holder[:-2]
    if holder and holder[-1] in known["shared_keys"]:
        return holder[:-1]
    is_resource = is_object or route[:1] == ("spec",)
    return route if is_resource and {"values", "valuesObject"}.isdisjoint(route) else None
