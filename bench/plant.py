"""Plants faults of each rule's kind in copies of repositories, and counts how many are found."""

import argparse
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import placement_lint
from bench.planting.faults import CONFIG, FAULTS, NODES, POOLS, Round
from bench.planting.sites import sites_in
from bench.planting.sowing import Planted, sow, write_documents
from placement_lint import Finding


class Outcome(NamedTuple):
    """`heard` are the findings at, or related to, a planted line."""

    repository: str
    planted: Planted
    heard: list[Finding]

    @property
    def found(self) -> bool:
        fault = self.planted.fault
        return any((f.rule, f.severity) == (fault.rule, fault.severity) for f in self.heard)

    def __str__(self) -> str:
        fault, site, lines = self.planted
        heard = sorted({f"{finding.severity} {finding.rule}" for finding in self.heard})
        return (
            f"{self.repository}/{site.path}:{min(lines, default=1)} ({site.kind}): "
            f"expected {fault.severity} {fault.rule}, got {', '.join(heard) or 'nothing'}"
        )


def measure(folder: Path, seed: int, times: int) -> Iterator[Outcome]:
    """The folder itself is only read."""
    sites = sites_in(folder)
    for round in Round:
        faults = [fault for fault in FAULTS if fault.round is round]
        with TemporaryDirectory() as scratch:
            copy = Path(scratch, folder.name)
            shutil.copytree(folder, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            (copy / ".git").mkdir()
            random = Random(f"{seed} {folder.name} {round.name}")
            planted = list(sow(copy, faults, sites, times, random))
            findings = _check(copy, round)
        for one in planted:
            yield Outcome(folder.name, one, [f for f in findings if _touches(f, one)])


def _check(copy: Path, round: Round) -> tuple[Finding, ...]:
    nodes = [copy.with_suffix(".nodes.yaml")] if round is Round.NODES else []
    for file in nodes:
        write_documents(file, *NODES)
    if round is Round.TREE:
        write_documents(copy / "planted.yaml", *POOLS)
        write_documents(copy / ".placement-lint.yaml", CONFIG)
    with chdir(copy):
        return placement_lint.check(nodes=nodes, min_severity="note").findings


def _touches(finding: Finding, planted: Planted) -> bool:
    return any(
        place.path == planted.site.path
        and not planted.lines.isdisjoint(range(place.line, place.end_line + 1))
        for place in (finding.location, *finding.related)
    )


def table(outcomes: list[Outcome]) -> Iterator[str]:
    planted = Counter(outcome.planted.fault.rule for outcome in outcomes)
    found = Counter(outcome.planted.fault.rule for outcome in outcomes if outcome.found)
    yield "| Rule | Planted | Found |"
    yield "| --- | --: | --: |"
    yield from (f"| `{rule}` | {planted[rule]} | {found[rule]} |" for rule in sorted(planted))
    yield f"| All | {planted.total()} | {found.total()} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.plant", description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sites")
    parser.add_argument("--times", type=int, default=3, help="plantings of a fault in a folder")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    outcomes = []
    for folder in arguments.folders:
        for outcome in measure(folder.resolve(), arguments.seed, arguments.times):
            outcomes.append(outcome)
            if not outcome.found:
                print(outcome, file=sys.stderr)
    print(*table(outcomes), sep="\n")


if __name__ == "__main__":
    main()
