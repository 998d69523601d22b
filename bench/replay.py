"""Replays commits that fixed a placement fault, and counts those that a warning foretold.

What the cache holds is rendered with or without --download. For a first run, name an empty one
in PLACEMENT_LINT_CACHE.
"""

import argparse
import csv
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import placement_lint
from placement_lint import Finding
from placement_lint.commands.download import run_download
from placement_lint.model.options import Options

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
    failed_downloads: list[str]


class Network(NamedTuple):
    """The `--mirror` and `--allow-host` of `download`."""

    mirrors: Sequence[str] = ()
    hosts: Sequence[str] = ()


def read_incidents(table: Path) -> list[Incident]:
    with table.open(newline="", encoding="utf-8") as rows:
        return [Incident(**row) for row in csv.DictReader(rows)]


def replay(incident: Incident, clone: Path, network: Network | None = None) -> Outcome:
    """Moves the clone's HEAD. Git refuses if that would lose an edit."""
    paths, failed = tuple(incident.paths.split()) or (".",), set[str]()

    def findings(revision: str) -> tuple[Finding, ...]:
        checkout = ["git", "-C", str(clone), "checkout", "--quiet", "--detach", revision]
        subprocess.run(checkout, check=True)
        with chdir(clone):
            failed.update(_download(paths, network) if network else ())
            return placement_lint.check(paths, context=".", no_cache=False).findings

    before = findings(f"{incident.commit}^")
    after = findings(incident.commit) if before else ()
    # Not by fingerprint: one wrong value changed for another would then count as mended.
    fewer = Counter(map(_kind, before)) - Counter(map(_kind, after))
    kept = {finding.fingerprint for finding in after}
    cleared = (f for f in before if _kind(f) in fewer and f.fingerprint not in kept)
    return Outcome(incident, [f for f in cleared if f.rule != incident.unrelated], sorted(failed))


def _kind(finding: Finding) -> tuple[str, str]:
    return finding.rule, finding.path


def _download(paths: tuple[str, ...], network: Network) -> list[str]:
    """Returns what could not be had, and why."""
    summary = run_download(Options(paths, context="."), *network, dry_run=False, prune=False)
    return [f"{one.remote.title}: {one.reason}" for one in summary.outcomes if one.reason]


def describe(outcome: Outcome) -> Iterator[str]:
    incident, cleared, failed_downloads = outcome
    verdict = "caught" if cleared else "missed"
    yield f"{verdict} {incident.repository} {incident.commit}: {incident.fault}"
    yield from (f"  {f.location}: {f.severity}[{f.rule}] {f.message}" for f in cleared)
    yield from (f"  not downloaded: {failure}" for failure in failed_downloads)


def table(outcomes: list[Outcome]) -> Iterator[str]:
    replayed = Counter((one.incident.set, one.incident.cause) for one in outcomes)
    caught = Counter((one.incident.set, one.incident.cause) for one in outcomes if one.cleared)
    yield "| Set | Cause | Incidents | Caught |"
    yield "| --- | --- | --: | --: |"
    for row in sorted(replayed):
        yield f"| {' | '.join(row)} | {replayed[row]} | {caught[row]} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.replay", description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder with a spare clone at each OWNER/NAME")
    parser.add_argument("only", nargs="*", help="sets, repositories or commits; by default all")
    parser.add_argument("--incidents", type=Path, default=INCIDENTS, help="another table")
    parser.add_argument("--download", action="store_true", help="download before each check")
    for flag, value in (("--mirror", "FROM=TO"), ("--allow-host", "HOST")):
        parser.add_argument(flag, action="append", default=[], metavar=value, help="for download")
    arguments = parser.parse_intermixed_args()
    if (arguments.mirror or arguments.allow_host) and not arguments.download:
        parser.error("--mirror and --allow-host need --download")
    network = Network(arguments.mirror, arguments.allow_host) if arguments.download else None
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
        outcomes.append(replay(incident, clones[incident.repository], network))
        print(*describe(outcomes[-1]), sep="\n", flush=True)
    print("", *table(outcomes), sep="\n")


if __name__ == "__main__":
    main()
