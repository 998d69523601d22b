"""Tolerations for a component that a chart has dropped or renamed, and that no pod goes without."""

import re

from placement_lint.model.document import Field
from placement_lint.render.helm.keys import field_of
from placement_lint.render.helm.origin import HelmOrigin
from placement_lint.render.merging import Route
from placement_lint.sources.documents import read_documents


def is_leftover(origin: HelmOrigin, route: Route) -> bool:
    """The pods that are named like the component must have them; if none is, all pods."""
    wanted = [item.source for item in origin.values.at(route).items()]
    scope, chart = origin.chart.other_at(route)
    holder = route[len(scope) : -1]
    if field_of(route[-1]) != "tolerations" or not (wanted and holder):
        return False
    if chart.defaults.at(holder).has_content:  # It may be one that the application makes later.
        return False
    texts = (text for text in origin.texts if "containers:" in text)
    fields = (at for t in texts for d in read_documents(t, "").documents for at in d.top.walk())
    pods = [at for at in fields if at["containers"].is_list]
    named = [pod for pod in pods if _letters(str(holder[-1])) in _letters(pod.document.name)]
    return bool(pods) and all(
        any(_covers(own, one) for own in pod["tolerations"].items())
        for pod in named or pods
        for one in wanted
    )


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def _covers(own: Field, other: Field) -> bool:
    is_for_any_key = own["operator"].raw == "Exists" and not own["key"].raw
    has_effect = own["effect"].raw in ("", other["effect"].raw)
    return own.data == other.data or (is_for_any_key and has_effect)
