"""Files as release 0.1.0 wrote or read them. They must go on opening whole; never rewrite them."""

import shutil

import pytest


@pytest.fixture
def released(repo, project):
    shutil.copytree(project / "tests/data/released", repo.path, dirs_exist_ok=True)
    return repo


def test_its_config_and_pool_file_give_the_same_verdicts(released):
    assert released.found() == [
        "apps/agent.yaml:10 error empty-key-exists",
        "apps/large.yaml:12 error no-eligible-node",
        "apps/train.yaml:9 error no-eligible-node",
    ]


def test_its_baseline_accepts_all_that_it_did(released):
    """It has `large.yaml` at the missing toleration, and that finding is now at the request."""
    rules = "--select=no-eligible-node,empty-key-exists,unused-ignore"
    assert released.found("--baseline=baseline.json", rules) == []


def test_an_ignore_comment_holds_where_the_finding_used_to_be(released):
    comment = "    spec: # placement-lint: ignore[no-eligible-node]\n"
    text = released.read("apps/large.yaml").replace("    spec:\n", comment)
    assert released.write({"apps/large.yaml": text}).found("apps/large.yaml") == []
