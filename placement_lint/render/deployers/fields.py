"""Holds a deploying object against the table of its fields, so that none is ignored in silence."""

from collections.abc import Iterator
from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.render.doubts import Doubt
from placement_lint.render.refusal import NotRenderedError

_OF_A_POD = ("affinity", "nodeSelector", "tolerations", "topologySpreadConstraints")


class Fields(NamedTuple):
    """The keys of one mapping, with spaces between. The `harmless` change no pod and no node."""

    evaluated: str
    harmless: str = ""
    unevaluated: str = ""

    def doubts(self, mapping: Field) -> Iterator[Doubt]:
        """A pod's own field is misplaced here, and does nothing."""
        known = {*self.evaluated.split(), *self.harmless.split(), *_OF_A_POD}
        for name, entry in mapping.entries().items():
            if name in known or not (entry.data or entry.unknown):
                continue
            if name in self.unevaluated.split():
                yield Doubt(not_evaluated(entry))
            else:
                remedy = "Correct its name or its indentation. If it is right, accept the gap."
                reason = f"the effect of `{entry.dotted}`, which is no field that we know"
                yield Doubt(NotRenderedError("not-evaluated", reason, entry, remedy))


def not_evaluated(entry: Field) -> NotRenderedError:
    return NotRenderedError("not-evaluated", f"the effect of `{entry.name}`", entry)
