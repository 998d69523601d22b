"""How far a verdict reaches, and the steps that would take it further."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from placement_lint.model.gap import Coverage, Gap
from placement_lint.model.prose import counted
from placement_lint.model.result import Result

_MOST_STEPS = 5
_MOST_REASONS = 3


class Step(NamedTuple):
    """The gaps of one kind that one remedy closes."""

    kind: str
    remedy: str
    gaps: tuple[Gap, ...]
    failing: bool

    @property
    def title(self) -> str:
        remarks = [f"{len(self.gaps):,}"] * (len(self.gaps) > 1) + ["fails the run"] * self.failing
        return f"{self.kind} ({', '.join(remarks)})" if remarks else self.kind

    def reasons(self) -> Iterator[str]:
        """The commonest reasons, each after the places where it holds."""
        by_reason = defaultdict(list)
        for gap in self.gaps:
            by_reason[gap.reason.removeprefix(f"{self.kind}: ")].append(gap)
        ranked = sorted(by_reason.items(), key=lambda item: -len(item[1]))
        for reason, gaps in ranked[:_MOST_REASONS]:
            places = place(gaps[0]) + (f" and {len(gaps) - 1:,} more" if gaps[1:] else "")
            yield f"{places}: {reason}" if places and reason != self.kind else places or reason
        if rest := sum(len(gaps) for _, gaps in ranked[_MOST_REASONS:]):
            yield f"and {rest:,} more"


class Outline(NamedTuple):
    """The largest steps, between a line that opens them and one on any others."""

    opening: str
    steps: list[Step]
    closing: str


def reach(coverage: Coverage) -> str:
    verb = "was" if coverage.workloads == 1 else "were"
    workloads = counted(coverage.workloads, "workload")
    return f"{coverage.with_nodes:,} of {workloads} {verb} judged against nodes."


def place(gap: Gap) -> str:
    return f"{gap.path}:{gap.line}" if gap.path and gap.line else gap.path or ""


def unaccepted(coverage: Coverage) -> list[Gap]:
    accepted = set(coverage.accepted)
    return [gap for gap in coverage.gaps if gap not in accepted]


def steps(gaps: Iterable[Gap], failing: Iterable[Gap] = ()) -> list[Step]:
    """Those that fail the run, then missing nodes, which blunt every rule, then by size."""
    fails, groups = set(failing), defaultdict(list)
    for gap in gaps:
        groups[gap.kind, gap.remedy, gap in fails].append(gap)
    every = (Step(kind, remedy, tuple(g), fails) for (kind, remedy, fails), g in groups.items())
    return sorted(every, key=lambda s: (not s.failing, s.kind != "no-nodes", -len(s.gaps)))


def outline(result: Result) -> Outline | None:
    """Leaves out what the config accepts, and a broken file that a finding has just shown."""
    coverage = result.coverage
    shown = {(f.path, f.line) for f in result.findings if f.rule == "unreadable-file"}
    failing = set(coverage.failing)
    gaps = [
        gap
        for gap in unaccepted(coverage)
        if gap in failing or gap.kind != "unreadable" or (gap.path, gap.line) not in shown
    ]
    if not gaps:
        return None
    largest = _largest(steps(gaps, failing))
    rest = len(gaps) - sum(len(step.gaps) for step in largest)
    closing = f"and {counted(rest, 'more gap')}; --format json lists them all" if rest else ""
    return Outline(f"Not judged ({counted(len(gaps), 'gap')}):", largest, closing)


def _largest(every: list[Step]) -> list[Step]:
    """The first of each kind, so that a failed build is not lost among templates; then the next."""
    firsts = {step.kind: step for step in reversed(every)}
    others = [step for step in every if firsts[step.kind] is not step]
    spare = others[: max(_MOST_STEPS - len(firsts), 1)]
    return [step for step in every if firsts[step.kind] is step or step in spare]
