"""Names the helm on PATH, in a run whose result may depend on it."""

import re

from placement_lint.render.merging import Layered
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.runner import Runner
from placement_lint.sources.relevance import Vocabulary

_CHART = (
    ("Chart.yaml", b"apiVersion: v2\nname: version\nversion: 1.0.0\n"),
    ("templates/version.yaml", b"helm: {{ .Capabilities.HelmVersion.Version }}\n"),
)


def has_null_placement(values: Layered, vocabulary: Vocabulary) -> bool:
    """helm 4 drops a null that a chart's own values have, and helm 3 prints it."""
    nulls = (route for route, value in values.walk() if not value)
    return any(vocabulary.has_word(str(route[:-1])) for route in nulls)


def notices(runner: Runner) -> list[str]:
    try:
        printed = runner.start("helm", ".", files=_CHART).result()
    except NotRenderedError:
        return []
    return [
        f"Charts were rendered with helm {version}. helm 3 and 4 differ on a null in a chart's "
        "placement values, so put the one that deploys them on PATH."
        for version in re.findall(r"helm: v?([\d.]+)", "".join(printed))
    ]
