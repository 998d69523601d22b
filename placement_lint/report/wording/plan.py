"""The placement diff in words, for every format that people read."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from placement_lint.model.finding import Location
from placement_lint.model.prose import counted, listed
from placement_lint.model.result import Move, PlacementDiff
from placement_lint.report.wording.causes import MOST_ROWS, Row, more_rows
from placement_lint.report.wording.summary import Statement
from placement_lint.report.wording.verdicts import deployed_as

Mark = Literal["-", "~", "+"]

_MOST_POOLS = 5


class Step(NamedTuple):
    """The same change to one workload or several.

    `-` marks the loss of the last pool, and `+` the gain of a first.
    """

    mark: Mark
    pools: str
    evictions: tuple[str, ...]
    causes: tuple[Location, ...]
    moves: Sequence[Move]

    @property
    def rows(self) -> list[Row]:
        return [
            Row(move.location, ": ".join(filter(None, (who(move), replicas(move)))))
            for move in self.moves
        ]


def title(diff: PlacementDiff) -> str:
    """The whole diff in one sentence."""
    if diff.moves:
        stranded = sum(_mark(move) == "-" for move in diff.moves)
        evicted = sum(bool(move.evictions) for move in diff.moves)
        harms = {"left with no pool": stranded, "evicted": evicted}
        harm = "".join(f", {number:,} {how}" for how, number in harms.items() if number)
        return f"Placement since {diff.base}: {counted(len(diff.moves), 'workload')} changed{harm}."
    if diff.unchecked:
        files = counted(len({path for path, _ in diff.unchecked}), "changed file")
        return f"Placement since {diff.base} is not fully known: {files} could not be checked."
    return f"No workload moves since {diff.base}."


def steps(diff: PlacementDiff) -> list[Step]:
    """The moves, those that strand a workload first and those that evict one next."""
    alike = defaultdict(list)
    for move in sorted(diff.moves, key=lambda m: ("-~+".index(_mark(m)), not m.evictions)):
        pools = _pools(move.pools_before, move.pools_after)
        alike[_mark(move), pools, move.evictions, move.causes].append(move)
    return [Step(*change, moves) for change, moves in alike.items()]


def who(move: Move) -> str:
    # In Terraform, the rendering is the resource, with its environment in brackets.
    resource = move.rendering.partition(" (")[0] if move.cluster else move.rendering
    is_named = f" {move.workload}".endswith(f" {resource}")
    context = deployed_as(move.cluster, "" if is_named else move.rendering)
    return f"{move.workload} ({context})" if context else move.workload


def remarks(diff: PlacementDiff, whole: bool = False) -> list[Statement]:
    """The changed files that were not checked, and the findings that the change resolves."""
    unchecked = [f"{path}: {reason}" for path, reason in diff.unchecked]
    resolved = [f"{old.location}: {old.rule}: {old.message}" for old in diff.resolved]
    both = {
        "Changed, but not checked:": unchecked,
        f"Resolves {counted(len(resolved), 'finding')}:": resolved,
    }
    return [
        Statement(
            text, tuple(lines if whole else filter(None, (*lines[:MOST_ROWS], more_rows(lines))))
        )
        for text, lines in both.items()
        if lines
    ]


def _mark(move: Move) -> Mark:
    if bool(move.pools_before) == bool(move.pools_after):
        return "~"
    return "+" if move.pools_after else "-"


def _pools(before: Sequence[str], after: Sequence[str]) -> str:
    lost, gained = sorted({*before} - {*after}), sorted({*after} - {*before})
    if not lost and not gained:
        return f"{_names(after)} (unchanged)"
    change = f"{_names(before)} -> {_names(after)}"
    if not before or not after or max(len(before), len(after)) <= 2:
        return change
    # In longer lists the difference is hard to spot, or among the names that were cut.
    verbs = {"loses": lost, "gains": gained}
    difference = "; ".join(f"{verb} {_names(pools)}" for verb, pools in verbs.items() if pools)
    return f"{change} ({difference})"


def _names(pools: Sequence[str]) -> str:
    return listed(pools, limit=_MOST_POOLS) or "none"


def replicas(move: Move) -> str:
    if move.placed_before is None and move.placed_after is None:
        return ""
    before, after = (
        "unknown" if placed is None else f"{placed:,}"
        for placed in (move.placed_before, move.placed_after)
    )
    wanted = "" if move.wanted is None else f" of {move.wanted:,}"
    if before == after:
        return f"{after}{wanted} placed (unchanged)"
    return f"{before} -> {after}{wanted} placed"
