"""`--since`: judges two states of a repository, and reports what the later one introduces.

`base` reviews the earlier state, and `before_after` follows each workload and pool from there to
today. `stranding` reports those left with no pool, `introduced` tells new problems from old, and
`blame` finds the changed line behind each. `moves` and `unchecked` make the placement diff.
"""

from placement_lint.changes.base import earlier_analysis, revision_of
from placement_lint.changes.comparison import comparer, unchanged
from placement_lint.changes.unchecked import shows_all

__all__ = ["comparer", "earlier_analysis", "revision_of", "shows_all", "unchanged"]
