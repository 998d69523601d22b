"""Failures from public bug reports, each restated as a bad file and a good one."""

import csv
from pathlib import Path

import pytest

CASES = Path(__file__).parents[1] / "data" / "cases"
RANK = {"note": 0, "warning": 1, "error": 2}


@pytest.mark.parametrize(
    "case",
    [*csv.DictReader((CASES / "index.tsv").read_text().splitlines(), delimiter="\t")],
    ids=lambda case: case["folder"],
)
def test_reported_failure(repo, case):
    folder = CASES / case["folder"]
    flags = ("--complete-inventory", "--min-severity", "note")
    lines = [int(line) for line in case["lines"].split(",")]
    assert any(
        place["line"] - 2 <= line <= place["end_line"] + 2
        for finding in repo.findings(folder / "bad.yaml", *flags)
        if RANK[finding["severity"]] >= RANK[case["at_least"]]
        for place in (finding, *finding["related"])
        for line in lines
    )
    assert repo.found(folder / "good.yaml", "--complete-inventory") == []
