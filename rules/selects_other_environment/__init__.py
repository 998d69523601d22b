import re
from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, rule

_SPELLINGS = {
    "dev": ("dev", "development"),
    "prod": ("prd", "prod", "production"),
    "staging": ("stage", "staging", "stg"),
}
_WORD = re.compile(r"(?:(?:non|pre)[-_])?[a-z]+")
"""`non-prod` and `pre-prod` are not `prod`."""
_APPLICATION = re.compile(r"(?<![a-z])(?:dev|stage)[-_](?!values)[a-z]{3}", re.IGNORECASE)
"""In a path, as in `dev-portal`."""


@rule("selects-other-environment", on=Placement, needs_nodes=True)
def check(placement: Placement) -> Iterator[Problem]:
    workload = placement.workload
    for demand in () if workload.disabled or placement.stranded else placement.aims:
        if demand.operator != "In" or len(demand.values) != 1:
            continue
        (value,) = demand.values
        theirs = _environment(value)
        path = demand.at.trace().field.span.path if theirs else ""
        # A workload for staging may well be kept with the cluster that is called production.
        own = _environment(_APPLICATION.sub("", "/".join(path.split("/")[-2:])))
        names = workload.name, workload.pod.namespace, workload.at.dotted
        if own in ("", theirs) or theirs in map(_environment, names):
            continue
        for meant, pools in placement.index.label_values.get(demand.key, {}).items():
            if _environment(meant) == own and _other_words(meant) == _other_words(value):
                yield Problem(
                    demand.at,
                    f"{workload} is set up for {own} and selects {demand}, so it runs on the "
                    f"nodes of {theirs}.",
                    f"Write {meant}.",
                    related=(Related(pools[0].labels[demand.key].at, f"the nodes of {own}"),),
                )


def _environment(text: str) -> str:
    """The one that the text names. Empty for none, and for several."""
    words = set(_WORD.findall(text.lower()))
    named = [name for name, spellings in _SPELLINGS.items() if not words.isdisjoint(spellings)]
    return named[0] if len(named) == 1 else ""


def _other_words(value: str) -> list[str]:
    return [word for word in _WORD.findall(value.lower()) if not _environment(word)]
