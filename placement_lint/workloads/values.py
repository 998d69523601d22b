"""Where a document holds a chart's values, and which chart they seem to be for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from placement_lint.inventory.reading import each
from placement_lint.model.document import BesideRendering, Document, Field
from placement_lint.sources.embedded import tops_of
from placement_lint.sources.tables import table

_Routes = tuple[str, ...]
_ARGO = (("helm.values", "helm.valuesObject"), ("chart",))
_RELEASES: dict[str, dict[str, tuple[_Routes, _Routes]]] = {
    "HelmRelease": {"spec": (("values",), ("chart.spec.chart", "chartRef.name"))},
    "HelmChart": {"spec": (("valuesContent",), ("chart",))},
    "Application": {"spec.source": _ARGO, "spec.sources.*": _ARGO},
}
"""For each kind: the route to a release, and from there to its values and to its chart's name."""
_FILLERS = {"app", "chart", "config", "helm", "override", "overrides", "release", "values", "yaml"}
_DEEPEST = 2


class Values(NamedTuple):
    at: Field
    chart: str
    """The name of the chart or, below the top of its values, the key."""
    release: str
    route: tuple[str, ...] = ()
    is_wrapped: bool = False
    """It is under a chart that is named for it, and that exists to give it other defaults."""

    @property
    def component(self) -> str:
        """The same for all layers of one part of a release."""
        return "/".join((self.release, *self.route))


def values_in(document: Document) -> Iterator[Values]:
    """The values, and each mapping near their top, which may be a subchart's or a component's."""
    origin = document.origin
    if document.host is not None or isinstance(origin, BesideRendering):
        return
    if not (document.kind or document.top["apiVersion"] or (origin and origin.rendered)):
        name = _named_by_file(document.home)
        yield from _with_parts(Values(document.top, name, name), is_guessed=True)
    for route, (holders, names) in _RELEASES.get(document.kind, {}).items():
        for release in each(document.top, route):
            chart = next(filter(None, (release.at(name).raw for name in names)), document.name)
            tops = (top for key in holders if release.at(key) for top in tops_of(release.at(key)))
            for top in () if release["postRenderers"] else tops:
                yield from _with_parts(Values(top, chart.rpartition("/")[2], document.name))


def _with_parts(values: Values, is_guessed: bool = False) -> Iterator[Values]:
    """A name that `is_guessed` from a path may be any folder's, and so shows no wrapper."""
    if values.at.is_mapping and values.at["enabled"].boolean is not False:
        yield values
        for key, at in values.at.entries().items() if len(values.route) < _DEEPEST else ():
            is_wrapped = not is_guessed and key in values.chart.split("-")
            part = Values(at, key, values.release, (*values.route, key), is_wrapped)
            yield from _with_parts(part)


def _named_by_file(path: str) -> str:
    """`grafana/values-prod.yaml` and `prod/grafana.values.yaml` are both for `grafana`."""
    known = table("clusters/clusters")
    idle = {*_FILLERS, *known["environments"], *known["shared_folders"], *known["cluster_folders"]}
    for step in reversed(path.removesuffix(".yml").split("/")):
        if words := [word for word in re.split(r"[-_.]", step) if word not in idle]:
            return "-".join(words)
    return ""
