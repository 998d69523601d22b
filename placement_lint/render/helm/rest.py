"""What can still be rendered of a chart that lacks a dependency, or a secret."""

import re
from collections.abc import Iterator
from dataclasses import replace

from placement_lint.model.paths import download_of
from placement_lint.render.helm.chart import Chart, Dependency
from placement_lint.render.merging import Layered, Route

_DEFINITION = re.compile(r"""\{\{-?\s*(?:define|block)\s+"([^"]+)\"""")
_USE = re.compile(r"""\b(?:include|template)\s+"([^"]+)\"""")
_COMMENT = re.compile(r"\{\{-?\s*/\*.*?\*/", re.S)
_PLACING = re.compile(r"containers|toleration|node_?selector|affinity", re.I)
_KIND = re.compile(r"^kind: *(.*?)\s*$", re.M)
_BESIDE_THE_POINT = re.compile(r"(?:Cluster)?Role(?:Binding)?|HTTPRoute|Ingress|Secret")
_MAY_HOLD_SETTINGS = re.compile(
    r"\bdefine\b|^(?:stringD|d)ata:.*\b(?:to(?:Yaml|Json)|tpl)\b", re.M | re.S
)


def renderable(chart: Chart, needs_defaults: bool = False) -> Chart:
    """The chart, less the templates that include what a missing dependency defines.

    With `needs_defaults`, less all templates of the charts that lack one, since they may read
    its default values.
    """
    sound = _sound_names(chart)

    def rest(whole: Chart) -> Chart:
        lost = {
            name: text
            for name, text in _manifests(whole)
            if (needs_defaults and whole.lacking) or not _uses(text) <= sound
        }
        return replace(
            whole,
            files={name: file for name, file in whole.files.items() if name not in lost},
            dependencies={a: Dependency(rest(c), at) for a, (c, at) in whole.dependencies.items()},
            has_lost_pods=whole.has_lost_pods or any(map(_may_place, lost.values())),
        )

    return rest(chart)


def borrowing(top: Chart) -> list[Route]:
    """The scopes of the charts that include what a missing dependency defines."""
    sound = _sound_names(top)
    return [
        scope
        for scope, chart in top.scopes()
        if any(not _uses(text) <= sound for _, text in _manifests(chart))
    ]


def past_a_failure(top: Chart, complaint: str) -> Chart | None:
    """The chart with the failing templates emptied, if they are a download's and cannot matter.

    Such a template asks for a password or a host name, or looks into the cluster. It is not left
    out, since a pod's template may take its checksum.
    """

    def is_dispensable(text: str) -> bool:
        kinds = _KIND.findall(text)
        is_plain = not (_PLACING.search(text) or _MAY_HOLD_SETTINGS.search(text))
        return bool(kinds) and all(map(_BESIDE_THE_POINT.fullmatch, kinds)) and is_plain

    def emptied(chart: Chart, title: str) -> Chart:
        files = {
            name: chart.files[name]._replace(read=bytes)
            for name, text in _manifests(chart)
            if download_of(chart.folder)
            and f"{title}/{name}:" in complaint
            and is_dispensable(text)
        }
        below = {a: Dependency(emptied(c, a), at) for a, (c, at) in chart.dependencies.items()}
        if not files and all(below[a].chart is c for a, (c, _) in chart.dependencies.items()):
            return chart
        return replace(chart, files=chart.files | files, dependencies=below)

    others = emptied(top, top.name)
    return None if others is top else others


def prints_anything(chart: Chart) -> bool:
    return any(
        not name.endswith("NOTES.txt") for _, part in chart.scopes() for name, _ in _manifests(part)
    )


def unrendered_values(chart: Chart, values: Layered) -> Layered:
    """Those that are meant for a missing dependency, or for a template that was left out."""
    kept = {}
    for key, value in values.entries().items():
        if key in chart.dependencies:
            kept[key] = unrendered_values(chart.dependencies[key].chart, value)
        elif chart.has_lost_pods or key in chart.missing or (key == "global" and chart.lacking):
            kept[key] = value
    return Layered(values.source, kept)


def _manifests(chart: Chart) -> Iterator[tuple[str, str]]:
    for name, file in chart.files.items():
        if name.startswith("templates/") and not name.rpartition("/")[2].startswith("_"):
            yield name, chart.templates.get(name) or file.text()


def _uses(text: str) -> set[str]:
    return set(_USE.findall(_COMMENT.sub("", text)))


def _sound_names(chart: Chart) -> set[str]:
    """The named templates that are defined, and include only such."""
    uses: dict[str, set[str]] = {}
    for _, part in chart.scopes():
        for text in part.templates.values():
            pieces = _DEFINITION.split(text)[1:]
            uses |= zip(pieces[::2], map(_uses, pieces[1::2]), strict=True)
    sound = set(uses)
    while broken := {name for name in sound if not uses[name] <= sound}:
        sound -= broken
    return sound


def _may_place(template: str) -> bool:
    return "kind:" not in template or bool(_PLACING.search(template))
