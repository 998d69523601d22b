"""Runs scenarios, and reports on them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from conformance.cluster import Cluster
from conformance.product import Product
from conformance.scenario import Comparison, Kind, Scenario
from conformance.shrink import shrink
from conformance.trials import compare
from placement_lint.sources import emit

_SETTLE = 0.5
"""Seconds for the caches of the scheduler and the controllers, which trail the API server."""


@dataclass
class Tally:
    agreed: Counter[Kind] = field(default_factory=Counter)
    outcomes: Counter[tuple[Kind, str]] = field(default_factory=Counter)
    repeated: int = 0
    """Scenarios that agreed once the caches had settled."""
    disagreements: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = []
        for kind, number in self.agreed.most_common():
            lines.append(f"{number:6,} {kind}")
            seen = self.outcomes.most_common()
            lines += (f"{times:12,} {outcome}" for (of, outcome), times in seen if of == kind)
        lines.append(
            f"{self.agreed.total():,} agree ({self.repeated:,} of them on a second try), "
            f"{len(self.disagreements):,} disagree"
        )
        return "\n".join(lines)


def run(scenarios: Iterable[Scenario], cluster: Cluster, product: Product, stop_at: int) -> Tally:
    """Prints each disagreement as it is found, and gives up after `stop_at` of them."""

    def trial(scenario: Scenario, settle: float = 0) -> Comparison:
        if scenario.world:
            cluster.stage(scenario.world, settle)
        return compare(scenario, cluster, product)

    def reproduction(scenario: Scenario, found: Comparison) -> str:
        def still_disagrees(smaller: Scenario) -> bool:
            return any(d.aspect == found.differences[0].aspect for d in trial(smaller).differences)

        smaller = shrink(scenario, still_disagrees)
        confirmed = trial(smaller, _SETTLE)
        return (
            _describe(smaller, confirmed) if confirmed.differences else _describe(scenario, found)
        )

    tally = Tally()
    for number, scenario in enumerate(scenarios, start=1):
        comparison = trial(scenario)
        if comparison.differences:
            comparison = trial(scenario, _SETTLE)
            tally.repeated += not comparison.differences
        if not comparison.differences:
            tally.agreed[scenario.kind] += 1
            tally.outcomes.update((scenario.kind, outcome) for outcome in comparison.outcomes)
            continue
        heading = f"# Scenario {number} ({scenario.kind}, order {scenario.order}) disagrees.\n"
        tally.disagreements.append(heading + reproduction(scenario, comparison))
        print(tally.disagreements[-1], flush=True)
        if len(tally.disagreements) >= stop_at:
            break
    return tally


def _describe(scenario: Scenario, comparison: Comparison) -> str:
    """A manifest that both kubectl and placement-lint read, with the differences as comments."""
    lines = [f"# {difference}" for difference in comparison.differences]
    for manifest in scenario.manifests:
        lines += ["---", *emit.block(manifest)]
    return "\n".join(lines)
