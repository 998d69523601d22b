"""Each place where a pod names a node label."""

from collections.abc import Iterator
from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.model.edit import Fix, Put, Rename
from placement_lint.model.pod import Pod, PodTerm, Spread


class LabelUse(NamedTuple):
    """A label key where it is written. `needed` means that a node without it is refused."""

    key: str
    at: Field
    part_of: Field
    hard: bool
    needed: bool

    def rewritten(self, key: str) -> Fix:
        return Fix((Rename(self.at, key) if self.at.name == self.key else Put(self.at, key),))


def label_uses(pod: Pod) -> Iterator[LabelUse]:
    yield from (LabelUse(d.key, d.at, d.at, True, True) for d in pod.node_selector)
    for hard, terms in ((True, pod.node_terms), (False, pod.preferred_terms)):
        for demand in (demand for term in terms for demand in term.labels):
            needed = hard and len(terms) == 1 and demand.operator not in ("NotIn", "DoesNotExist")
            yield LabelUse(demand.key, demand.at["key"], demand.at, hard, needed)
    topologies: tuple[PodTerm | Spread, ...] = (*pod.affinity, *pod.anti_affinity, *pod.spreads)
    for term in topologies:
        yield LabelUse(term.topology_key, term.at["topologyKey"], term.at, term.required, False)
