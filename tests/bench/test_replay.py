import pytest

from bench.replay import INCIDENTS, Incident, read_incidents, replay, table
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


def test_no_repository_is_in_both_sets():
    incidents = read_incidents(INCIDENTS)
    assert len({(i.repository, i.set) for i in incidents}) == len({i.repository for i in incidents})
    assert {incident.cause for incident in incidents} == {"inside", "outside"}
