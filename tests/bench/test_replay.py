import shutil

import pytest

from bench.replay import INCIDENTS, Incident, Network, describe, read_incidents, replay, table
from tests.manifests import ON_GPU, TAINTED_GPU, deployment, taint

TOLERATING = deployment(
    nodeSelector={"pool": "gpu"}, tolerations=[taint("dedicated=ml:NoSchedule")]
)


@pytest.mark.parametrize(
    ("fix", "caught"),
    [(TOLERATING, 1), (f"# A comment\n{ON_GPU}", 0), (ON_GPU.replace("gpu", "gpus"), 0)],
    ids=["mended", "moved", "still wrong"],
)
def test_only_a_warning_that_the_commit_clears_counts(repo, fix, caught):
    repo.commit({"pool.yaml": TAINTED_GPU, "web.yaml": ON_GPU}).commit({"web.yaml": fix})
    commit = repo.git("rev-parse", "HEAD").strip()
    outcome = replay(Incident("tuning", "a/b", commit, "inside", "", "A fault"), repo.path)
    assert list(table([outcome]))[2:] == [f"| tuning | inside | 1 | {caught} |"]


def test_a_fault_in_a_download_counts_and_a_failed_download_is_reported(repo, tmp_path):
    if not shutil.which("kustomize"):
        pytest.skip("kustomize is not on PATH")
    (tmp_path / "served").mkdir()
    (tmp_path / "served/1.yaml").write_text(ON_GPU)
    (tmp_path / "served/2.yaml").write_text(TOLERATING)
    naming = "resources: [https://files.example.com/{}.yaml]".format
    files = {"web/kustomization.yaml": naming(1), "gone/kustomization.yaml": naming("gone")}
    repo.commit({"pool.yaml": TAINTED_GPU, **files}).commit({"web/kustomization.yaml": naming(2)})
    commit = repo.git("rev-parse", "HEAD").strip()
    incident = Incident("tuning", "a/b", commit, "inside", "", "A fault")
    assert not replay(incident, repo.path).cleared
    network = Network([f"https://files.example.com={tmp_path / 'served'}"], ["127.0.0.1"])
    verdict, finding, failure = describe(replay(incident, repo.path, network))
    assert verdict.startswith("caught") and "web/kustomization.yaml:1" in finding
    assert failure.startswith("  not downloaded: https://files.example.com/gone.yaml: ")


def test_no_repository_is_in_both_sets():
    incidents = read_incidents(INCIDENTS)
    assert len({(i.repository, i.set) for i in incidents}) == len({i.repository for i in incidents})
    assert {incident.cause for incident in incidents} == {"inside", "outside"}
