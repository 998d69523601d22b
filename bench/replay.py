"""Replays commits that fixed a placement fault, and counts those that a warning foretold."""

import argparse
import csv
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import placement_lint
from placement_lint import Finding

INCIDENTS = Path(__file__).with_name("incidents.csv")


class Incident(NamedTuple):
    set: str
    repository: str
    commit: str
    cause: str
    """`outside` if it takes a fact about the cluster to see the fault, and otherwise `inside`."""
    paths: str
    """The folders to report on, with spaces between. All the rest is context."""
    fault: str
    unrelated: str = ""
    """A rule whose finding the commit also clears, though it does not name the fault."""


class Outcome(NamedTuple):
    incident: Incident
    cleared: list[Finding]
    """The parent's errors and warnings that the fix removes."""


def read_incidents(table: Path) -> list[Incident]:
    with table.open(newline="", encoding="utf-8") as rows:
        return [Incident(**row) for row in csv.DictReader(rows)]


def replay(incident: Incident, clone: Path) -> Outcome:
    """Moves the clone's HEAD. Git refuses if that would lose an edit."""
    before = _findings(clone, f"{incident.commit}^", incident.paths)
    after = _findings(clone, incident.commit, incident.paths) if before else ()
    # Not by fingerprint: one wrong value changed for another would then count as mended.
    fewer = Counter(map(_kind, before)) - Counter(map(_kind, after))
    kept = {finding.fingerprint for finding in after}
    cleared = (f for f in before if _kind(f) in fewer and f.fingerprint not in kept)
    return Outcome(incident, [f for f in cleared if f.rule != incident.unrelated])


def _kind(finding: Finding) -> tuple[str, str]:
    return finding.rule, finding.path


def _findings(clone: Path, revision: str, paths: str) -> tuple[Finding, ...]:
    subprocess.run(["git", "-C", clone, "checkout", "--quiet", "--detach", revision], check=True)
    with chdir(clone):
        return placement_lint.check(paths.split() or ".", context=".", no_cache=False).findings


def describe(outcome: Outcome) -> Iterator[str]:
    incident, cleared = outcome
    verdict = "caught" if cleared else "missed"
    yield f"{verdict} {incident.repository} {incident.commit}: {incident.fault}"
    yield from (f"  {f.location}: {f.severity}[{f.rule}] {f.message}" for f in cleared)


def table(outcomes: list[Outcome]) -> Iterator[str]:
    replayed = Counter((incident.set, incident.cause) for incident, _ in outcomes)
    caught = Counter((incident.set, incident.cause) for incident, cleared in outcomes if cleared)
    yield "| Set | Cause | Incidents | Caught |"
    yield "| --- | --- | --: | --: |"
    for row in sorted(replayed):
        yield f"| {' | '.join(row)} | {replayed[row]} | {caught[row]} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.replay", description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder with a spare clone at each OWNER/NAME")
    parser.add_argument("only", nargs="*", help="sets, repositories or commits; by default all")
    parser.add_argument("--incidents", type=Path, default=INCIDENTS, help="another table")
    arguments = parser.parse_args()
    incidents = [
        one
        for one in read_incidents(arguments.incidents)
        if not arguments.only or {one.set, one.repository, one.commit} & {*arguments.only}
    ]
    if not incidents:
        parser.error("no incident matches")
    clones = {one.repository: arguments.clones / one.repository for one in incidents}
    if missing := [str(clone) for clone in clones.values() if not (clone / ".git").exists()]:
        parser.error(f"no clone at {', '.join(missing)}")
    outcomes = []
    for incident in incidents:
        outcomes.append(replay(incident, clones[incident.repository]))
        print(*describe(outcomes[-1]), sep="\n", flush=True)
    print("", *table(outcomes), sep="\n")


if __name__ == "__main__":
    main()
