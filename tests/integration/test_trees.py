"""Each folder of `tests/data/trees` is a repository that turns on one fact."""

import csv
import shutil
from pathlib import Path

import pytest

TREES = Path(__file__).parents[1] / "data" / "trees"
PROGRAMS = {"Chart.yaml": "helm", "kustomization.yaml": "kustomize"}


def trees():
    rows = (TREES / "index.tsv").read_text("utf-8").splitlines()
    return list(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize("tree", trees(), ids=lambda tree: tree["folder"])
def test_tree(repo, tree):
    shutil.copytree(TREES / tree["folder"], repo.path, dirs_exist_ok=True)
    needed = {program for name, program in PROGRAMS.items() if any(repo.path.rglob(name))}
    if tree["folder"].startswith("helmfile-patches"):
        needed.add("kustomize")
    for program in sorted(needed):
        if not shutil.which(program):
            pytest.skip(f"{program} is not on PATH")
    grave = [f for f in repo.findings(*tree["arguments"].split()) if f["severity"] != "note"]
    if tree["expect"] == "quiet":
        assert [finding["message"] for finding in grave] == [], tree["fact"]
    else:
        path, line = tree["expect"].split(":")
        places = [(at["path"], at["line"]) for f in grave for at in (f, *f["related"])]
        assert any(p == path and abs(n - int(line)) <= 2 for p, n in places), tree["fact"]
