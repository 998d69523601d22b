"""What can still be rendered of a chart that lacks a dependency."""

import re
from collections.abc import Iterator
from dataclasses import replace

from placement_lint.render.helm.chart import Chart, Dependency
from placement_lint.render.merging import Layered

_DEFINITION = re.compile(r"""\{\{-?\s*(?:define|block)\s+"([^"]+)\"""")
_USE = re.compile(r"""\b(?:include|template)\s+"([^"]+)\"""")
_COMMENT = re.compile(r"\{\{-?\s*/\*.*?\*/", re.S)
_PLACING = re.compile(r"containers|toleration|node_?selector|affinity", re.I)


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
