"""`--since` in the places where git runs it."""

import shlex
import subprocess
import sys

import pytest

from placement_lint.engine import reading
from tests.manifests import BLANKET, ON_GPU, TAINTED_GPU, node_pool

FILES = {"apps/web.yaml": ON_GPU, "apps/old.yaml": BLANKET.replace("web", "old")}
FILES["pool.yaml"] = node_pool("gpu")
STRANDED = ["pool.yaml:12 warning no-eligible-node"]


def test_the_base_is_the_merge_base(repo):
    repo.commit(FILES).git("branch", "topic")
    repo.commit({"apps/old.yaml": "# Mended on main\n"}).git("switch", "topic")
    assert repo.commit({"pool.yaml": TAINTED_GPU}).found("--since", "main") == STRANDED


def test_the_tree_the_index_and_the_stash_stay_as_they_are(repo):
    def state():
        files = (path for path in repo.path.rglob("*") if path.is_file())
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}

    repo.commit(FILES).write({"apps/web.yaml": "# Stashed\n"}).git("stash")
    repo.write({"pool.yaml": TAINTED_GPU, "untracked.yaml": "a: b\n"}).git("add", "pool.yaml")
    before = state()
    assert repo.found("--since", "HEAD") == STRANDED
    assert state() == before


def test_a_linked_worktree(repo, monkeypatch):
    repo.commit(FILES).git("worktree", "add", "../linked")
    monkeypatch.chdir("../linked")
    assert repo.write({"../linked/pool.yaml": TAINTED_GPU}).found("--since", "main") == STRANDED


@pytest.mark.parametrize(
    ("folder", "path", "shown"), [("apps", "..", "../pool.yaml"), ("..", "repo", "repo/pool.yaml")]
)
def test_another_working_directory(repo, monkeypatch, folder, path, shown):
    repo.commit(FILES).write({"pool.yaml": TAINTED_GPU})
    monkeypatch.chdir(folder)
    assert repo.found(path, "--since", "HEAD") == [f"{shown}:12 warning no-eligible-node"]


def test_a_commit_hook_refuses_only_a_harmful_commit(repo):
    command = f"{shlex.quote(sys.executable)} -m placement_lint check --since HEAD"
    repo.commit(FILES).write({".git/hooks/pre-commit": f"#!/bin/sh\nexec {command}\n"})
    (repo.path / ".git/hooks/pre-commit").chmod(0o755)
    repo.commit({"apps/web.yaml": ON_GPU.replace("app:1", "app:2")})
    (repo.path / "pool.yaml").unlink()
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        repo.git("commit", "--all", "--message", "Drop the pool")
    assert "The change deletes pool.yaml." in refusal.value.stderr


def test_before_the_first_commit_everything_is_new(repo):
    repo.write({"web.yaml": BLANKET}).git("init")
    assert repo.found("--since", "HEAD") == ["web.yaml:17 warning empty-key-exists"]


def test_a_missing_base_exits_2_and_says_what_to_fetch(repo, monkeypatch):
    outcome = repo.commit(FILES).commit().run("check", "--since", "origin/next")
    assert (outcome.status, outcome.out) == (2, "")
    assert "git fetch origin next" in outcome.err
    repo.git("clone", "--depth", "1", repo.path.as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    outcome = repo.run("check", "--since", "HEAD~1")
    assert (outcome.status, outcome.out) == (2, "")
    assert "git fetch --unshallow" in outcome.err


def test_a_change_to_prose_and_code_reads_nothing(repo, monkeypatch):
    repo.commit(FILES).write({"README.md": "On taints\n", "src/main.go": "package main\n"})
    monkeypatch.delattr(reading, "load")
    outcome = repo.run("check", "--since", "HEAD")
    assert outcome.status == 0
    assert outcome.out.startswith("No workload moves since HEAD (")
    assert repo.run("check", "--since", "HEAD", "--nodes", "absent.yaml").status == 2


@pytest.mark.parametrize(
    "flag", ["--baseline=absent.json", "--cluster=absent", "--kubernetes-version=new"]
)
def test_a_bad_flag_is_refused_even_when_only_prose_changed(repo, flag):
    repo.commit({"web.yaml": BLANKET}).write({"README.md": "Hello"})
    assert repo.run("check", "--since=HEAD").status == 0
    assert repo.run("check", "--since=HEAD", flag).status == 2


def test_tracked_only_judges_what_would_be_committed(repo):
    repo.commit({"web.yaml": ON_GPU, "gpu.yaml": node_pool("gpu"), "cpu.yaml": node_pool("cpu")})
    repo.write({"scratch.yaml": BLANKET.replace("web", "scratch")}).git(
        "rm", "--cached", "gpu.yaml"
    )
    assert repo.found("--since=HEAD") == ["scratch.yaml:17 warning empty-key-exists"]
    assert repo.found("--since=HEAD", "--tracked-only") == ["web.yaml:17 warning no-eligible-node"]


def test_more_replicas_with_no_node_is_worse(repo):
    repo.commit({"web.yaml": ON_GPU, "gpu.yaml": TAINTED_GPU})
    repo.write({"web.yaml": ON_GPU.replace("replicas: 1", "replicas: 20")})
    assert repo.found("--since=HEAD") == ["web.yaml:7 warning no-eligible-node"]
