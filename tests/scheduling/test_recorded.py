"""Outcomes recorded from a real v1.34.3 control plane, through the commands that users run."""

import json
from pathlib import Path

import pytest

DATA = Path(__file__).parents[1] / "data"
REFUSING = ("invalid-", "misplaced-field", "toleration-seconds-misuse")


def recorded(name):
    lines = (DATA / "conformance" / f"{name}.jsonl").read_text().splitlines()
    return pytest.mark.parametrize("case", [*map(json.loads, lines)], ids=lambda case: case["id"])


def given(repo, case):
    return repo.write({"case.yaml": "\n---\n".join(map(json.dumps, case["manifests"]))})


def explained(repo, case):
    (workload,) = given(repo, case).run("explain", "--format", "json").json["workloads"]
    assert "unknown" not in {node["verdict"] for node in workload["nodes"]}
    return workload, [node["name"] for node in workload["nodes"] if node["verdict"] == "schedules"]


@recorded("admission")
def test_an_error_exactly_when_the_api_server_refuses(repo, case):
    findings = given(repo, case).findings()
    refusals = [f for f in findings if f["severity"] == "error" and f["rule"].startswith(REFUSING)]
    assert bool(refusals) != case["accepted"], case["message"]


@recorded("feasibility")
def test_feasible_nodes_and_event(repo, case):
    workload, feasible = explained(repo, case)
    assert (feasible, workload["event"]) == (case["feasible"], case["event"])
    assert any(f["severity"] == "error" for f in repo.findings()) == (not feasible)


@recorded("replicas")
def test_replicas_placed(repo, case):
    workload, _ = explained(repo, case)
    assert workload["replicas"] == {"wanted": case["wanted"], "placed": case["placed"]}
    claimed = bool(repo.findings("--select", "replicas-do-not-fit"))
    assert claimed == (0 < case["placed"] < case["wanted"])


def subject(repo, case):
    run = given(repo, case).run("explain", "--format", "json", "--workload", "subject")
    (workload,) = run.json["workloads"]
    return workload


@recorded("eviction")
def test_eviction(repo, case):
    assert subject(repo, case)["disruption"]["verdict"] == case["eviction"], case["message"]


@recorded("headroom")
def test_headroom(repo, case):
    assert subject(repo, case)["replicas"] == {"wanted": case["wanted"], "placed": case["placed"]}
    assert bool(repo.findings("--select", "pods-refused")) == bool(case["refusal"]), case["refusal"]


@recorded("daemonset")
def test_daemonset_nodes(repo, case):
    assert explained(repo, case)[1] == case["feasible"]
