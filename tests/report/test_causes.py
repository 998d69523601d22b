"""One cause is one paragraph, from the files to the reports."""

import pytest

from tests.manifests import TAINTED_GPU, deployment, node_pool

FORTY = {f"w{n:02}.yaml": deployment(f"w{n:02}", nodeSelector={"pool": "gpu"}) for n in range(40)}


def tolerating(name, key):
    toleration = {"key": key, "operator": "Exists", "effect": "NoSchedule"}
    return deployment(name, nodeSelector={"pool": key}, tolerations=[toleration])


def test_a_taint_that_strands_forty_is_shown_once_with_a_table(repo):
    repo.write({"pool.yaml": TAINTED_GPU, **FORTY})
    lines = repo.run("check", "--quiet").out.splitlines()
    assert lines[0].startswith(
        "warning[no-eligible-node]: Each of 40 workloads fits no known node."
    )
    assert lines[1].startswith("  --> pool.yaml:12:")
    assert "  --> w00.yaml:17:9  Deployment shop/w00" in lines
    assert "      and 28 more; --format json lists them all" in lines
    assert len(lines) < 32
    assert len(repo.findings()) == len(repo.run("check", "--format=concise").out.splitlines()) == 40
    assert repo.run("check", "--format=markdown").out.count("The closest is") == 1


@pytest.mark.parametrize("name", ["text", "markdown"])
def test_so_is_the_change_that_adds_it(repo, name):
    repo.commit({"pool.yaml": node_pool("gpu"), **FORTY}).write({"pool.yaml": TAINTED_GPU})
    report = repo.run("check", "--since", "HEAD", "--format", name).out
    assert report.count("gpu -> none") == 1
    assert "40 workloads changed" in report
    assert report.count("\n") < 80


def test_a_changed_line_with_few_victims_is_shown_once_too(repo):
    few = dict(list(FORTY.items())[:3])
    repo.commit({"pool.yaml": node_pool("gpu"), **few}).write({"pool.yaml": TAINTED_GPU})
    out = repo.run("check", "--since", "HEAD").out
    assert out.count("warning[") == 1 and "This line also affects 2 more workloads." in out
    assert "--> w02.yaml:17:9  Deployment shop/w02" in out


def test_the_same_mistake_in_two_places_is_two_causes(repo):
    repo.write({f"{n}.yaml": deployment(n, tolerations=[{"operator": "Exists"}]) for n in "ab"})
    assert repo.run("check").out.count("warning[empty-key-exists]") == 2


def test_a_workload_with_a_fault_of_its_own_keeps_its_paragraph(repo):
    odd = deployment("odd", nodeSelector={"pool": "gpu", "disk": "ssd"})
    out = (
        repo.write({"pool.yaml": TAINTED_GPU, **FORTY, "odd.yaml": odd})
        .run("check", "--min-severity=note")
        .out
    )
    assert "Each of 40 workloads" in out and "]: Deployment shop/odd fits no" in out


def test_a_note_on_noschedule_is_shown_once_for_each_key(repo):
    repo.write({f"{key}{n}.yaml": tolerating(f"{key}{n}", key) for key in "ab" for n in range(3)})
    out = repo.run("check", "--select", "noschedule-without-noexecute").out
    assert out.count("note[") == 2
    assert all(f"Each of 3 workloads tolerates {key} for NoSchedule" in out for key in "ab")


def test_each_cause_is_annotated_before_any_has_a_second(repo):
    blanket = deployment("z", tolerations=[{"operator": "Exists"}])
    repo.write({"pool.yaml": TAINTED_GPU, **FORTY, "z.yaml": blanket})
    assert "title=empty-key-exists" in repo.run("check", "--format=github").out.splitlines()[1]


def test_an_eviction_is_in_the_verdict_with_the_line_that_causes_it(repo):
    repo.commit({"a.yaml": node_pool("a"), "b.yaml": node_pool("b"), "web.yaml": deployment()})
    out = repo.write({"a.yaml": node_pool("a", "old:NoExecute")}).run("check", "--since=HEAD").out
    assert "No new errors or warnings" not in out
    assert "Found 1 new eviction since" in out
    assert "cause:    a.yaml:12:" in out
