from random import Random

import pytest

from bench.plant import measure, table
from bench.planting.faults import FAULTS
from bench.planting.sites import sites_in
from bench.planting.sowing import sow
from placement_lint.engine.registry import all_rules
from tests.manifests import deployment, node_pool

RENDERED = {"patch-drops-toleration", "unread-value"}
BLANKET = [fault for fault in FAULTS if fault.rule == "empty-key-exists"]


def test_every_rule_has_a_fault():
    assert {fault.rule for fault in FAULTS} == set(all_rules())


@pytest.mark.parametrize(
    "fault", [f for f in FAULTS if f.rule not in RENDERED], ids=lambda fault: fault.rule
)
def test_each_fault_is_found_in_a_plain_repository(repo, monkeypatch, fault):
    monkeypatch.setattr("bench.plant.FAULTS", [fault])
    kind = fault.kinds[0].value
    text = node_pool("web") if kind == "pool" else deployment(kind=kind)
    repo.write({"a.yaml": text})
    (outcome,) = measure(repo.path, seed=0, times=1)
    assert outcome.found, str(outcome)
    assert list(table([outcome]))[2:] == [f"| `{fault.rule}` | 1 | 1 |", "| All | 1 | 1 |"]
    assert [file.read_text() for file in repo.path.iterdir()] == [text]


def test_a_file_takes_one_fault_and_its_lines_are_known(repo):
    repo.write({"a.yaml": deployment("a") + "---\n" + deployment("b")})
    (planted,) = sow(repo.path, BLANKET, sites_in(repo.path), 3, Random(0))
    lines = repo.read("a.yaml").splitlines()
    assert [lines[number - 1].strip() for number in sorted(planted.lines)] == [
        "tolerations:",
        "- operator: Exists",
    ]


def test_a_template_takes_no_fault(repo):
    repo.write({"a.yaml": deployment() + "{{ end }}\n"})
    assert list(sow(repo.path, BLANKET, sites_in(repo.path), 1, Random(0))) == []


def test_a_fault_that_draws_no_finding_is_a_miss(repo, monkeypatch):
    monkeypatch.setattr("bench.plant.FAULTS", [BLANKET[0]._replace(fields={"hostname": "a"})])
    (outcome,) = measure(repo.write({"a.yaml": deployment()}).path, seed=0, times=1)
    assert not outcome.found
    assert str(outcome) == (
        "repo/a.yaml:19 (Deployment): expected warning empty-key-exists, got nothing"
    )
