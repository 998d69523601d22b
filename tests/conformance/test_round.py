"""A short round against a real control plane, and proof that such a round can fail."""

from collections import Counter
from itertools import islice
from typing import get_args

import pytest

from conformance.cluster import Cluster
from conformance.control_plane import control_plane, missing_programs
from conformance.generate import scenarios, worlds
from conformance.product import Product
from conformance.run import run
from conformance.scenario import Kind, Scenario
from placement_lint.scheduling.gates import taints

pytestmark = pytest.mark.skipif(
    bool(missing_programs()), reason=f"needs {', '.join(missing_programs())}"
)


@pytest.fixture(scope="module")
def judges():
    with control_plane() as plane:
        yield Cluster(plane), Product(plane.folder)


def test_a_seeded_round_agrees(judges):
    tally = run(islice(scenarios(1), 125), *judges, stop_at=1)
    assert tally.disagreements == []
    assert tally.agreed.total() == 125
    assert set(tally.agreed) == set(get_args(Kind))


def test_a_wrong_verdict_is_caught_and_cut_down(judges, monkeypatch, repo, capsys):
    def node(name, **spec):
        status = {"allocatable": {"pods": "9"}}
        return worlds.manifest("v1", "Node", {"name": name}, spec=spec, status=status)

    tainted = node("tainted", taints=[{"key": "dedicated", "effect": "NoSchedule"}])
    bystander = worlds.pod("bystander", "batch", {}, {"nodeName": "plain"})
    subject = worlds.pod("subject", "shop", {}, {"tolerations": [{"key": "spot"}]})
    scenario = Scenario("pod", (*worlds.NAMESPACES, node("plain"), tainted, bystander), subject)

    with monkeypatch.context() as broken:
        broken.setattr(taints, "first_tolerating", lambda tolerations, taint: True)
        (report,) = run([scenario], *judges, stop_at=1).disagreements

    assert capsys.readouterr().out == f"{report}\n"
    lines = report.splitlines()
    assert lines[1] == "# nodes: Kubernetes has [], placement-lint ['tainted']"
    kinds = Counter(line.removeprefix("kind: ") for line in lines if line.startswith("kind: "))
    assert kinds == {"Namespace": 1, "Node": 1, "Pod": 1}
    assert "spot" not in report
    (finding,) = repo.write({"report.yaml": report}).findings()
    assert finding["rule"] == "no-eligible-node"
