"""`--since`: judges two states of a repository, and reports what the later one introduces.

`base` analyses the earlier state, and `shifts` follows each workload and pool from there to today.
`stranding` raises those left with no pool, `novelty` tells new problems from old, and `blame` finds
the changed line behind each. `moves` and `unchecked` make the placement diff.
"""

from placement_lint.changes.base import revision_of
from placement_lint.changes.comparison import comparer
from placement_lint.changes.irrelevant import idle_result

__all__ = ["comparer", "idle_result", "revision_of"]
