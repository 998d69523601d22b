"""`--since` in the places where git runs it."""

import shlex
import subprocess
import sys

import pytest

from placement_lint.changes import comparison
from tests.manifests import BLANKET, ON_GPU, TAINTED_GPU, deployment, documents, node_pool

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


def test_a_change_to_prose_and_code_is_not_compared(repo, monkeypatch):
    repo.commit({**FILES, "README.md": "", "src/main.go": ""})
    repo.write({"README.md": "On taints\n", "src/main.go": "package main\n"})
    monkeypatch.delattr(comparison, "base_of")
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


def install_hook(repo, *names):
    command = f"{shlex.quote(sys.executable)} -m placement_lint check --since HEAD --tracked-only"
    for name in names:
        repo.write({f".git/hooks/{name}": f"#!/bin/sh\nexec {command}\n"})
        (repo.path / ".git/hooks" / name).chmod(0o755)


def test_a_commit_of_one_file_is_not_judged_with_other_staged_files(repo):
    install_hook(repo.commit(FILES), "pre-commit")
    repo.write({"bad.yaml": BLANKET, "apps/web.yaml": f"# Edited\n{ON_GPU}"}).git("add", ".")
    repo.git("commit", "apps/web.yaml", "--message", "Only this")
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        repo.git("commit", "--message", "The rest")
    assert "bad.yaml:17" in refusal.value.stderr


def test_in_a_merge_only_what_neither_parent_has_is_new(repo):
    repo.commit(FILES).git("branch", "topic")
    repo.commit({"theirs.yaml": BLANKET.replace("web", "theirs"), "pool.yaml": TAINTED_GPU})
    repo.git("switch", "topic")
    repo.commit({"notes.yaml": "a: b\n"}).git("branch", "clashing")
    install_hook(repo, "pre-commit", "pre-merge-commit")
    repo.git("merge", "main", "--message", "Merge")

    repo.git("switch", "clashing")
    repo.commit({"ours.yaml": ON_GPU.replace("web", "ours")}).git("merge", "--no-commit", "main")
    (finding,) = repo.findings("--since", "HEAD")
    assert (finding["path"], "shop/ours" in finding["message"]) == ("pool.yaml", True)


@pytest.fixture
def bumped(repo):
    """The pool is in a submodule, whose last commit taints it."""
    repo.write({"../infra/pool.yaml": node_pool("gpu")}).git("init", "../infra")
    repo.git("-C", "../infra", "add", ".")
    repo.git("-C", "../infra", "commit", "--message", "Pool")
    repo.commit({"web.yaml": ON_GPU})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(repo.path / "../infra"))
    repo.commit().write({"infra/pool.yaml": TAINTED_GPU})
    repo.git("-C", "infra", "commit", "--all", "--message", "Taint")
    repo.git("add", "infra")
    return repo


@pytest.mark.parametrize("flags", [[], ["--tracked-only"]])
@pytest.mark.parametrize("checked_out", ["HEAD", "HEAD^"])
def test_a_submodule_is_compared_at_the_commits_that_are_pinned(bumped, flags, checked_out):
    bumped.git("-C", "infra", "checkout", checked_out)
    assert bumped.found("--since=HEAD", *flags) == ["infra/pool.yaml:12 warning no-eligible-node"]


def test_a_bump_of_a_submodule_that_is_not_checked_out_is_a_gap(bumped):
    bumped.commit().git("submodule", "deinit", "infra")
    outcome = bumped.run("check", "--since=HEAD^", "--fail-on-gaps")
    assert (outcome.status, "No workload moves" in outcome.out) == (1, False)
    assert "git submodule update" in outcome.out


def test_what_a_sparse_checkout_leaves_out_is_read_from_git(repo):
    repo.commit(FILES).git("sparse-checkout", "set", "other")
    assert not (repo.path / "apps").exists()
    assert repo.write({"pool.yaml": TAINTED_GPU}).found("--since", "HEAD") == STRANDED


def test_what_a_sparse_and_partial_clone_lacks_is_a_gap(repo, monkeypatch):
    repo.commit(FILES).git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--sparse", "--filter=blob:none", repo.path.as_uri(), "../thin")
    monkeypatch.chdir("../thin")
    outcome = repo.write({"../thin/pool.yaml": TAINTED_GPU}).run("check", "--since=HEAD")
    assert "No workload moves" not in outcome.out
    assert "apps:1: it is outside the sparse checkout" in outcome.out


def test_a_template_that_a_sparse_and_partial_clone_lacks_is_a_gap(repo, monkeypatch):
    repo.commit({"apps/web.yaml.j2": ON_GPU, "pool.yaml": node_pool("gpu")})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--sparse", "--filter=blob:none", repo.path.as_uri(), "../thin")
    monkeypatch.chdir("../thin")
    outcome = repo.write({"../thin/pool.yaml": TAINTED_GPU}).run("check", "--since=HEAD")
    assert "apps:1: it is outside the sparse checkout" in outcome.out


def test_a_repository_that_git_refuses_exits_2(repo):
    repo.commit({"web.yaml": BLANKET}).write({".git/index": "damaged"})
    outcome = repo.run("check", "--tracked-only")
    assert (outcome.status, "index" in outcome.err) == (2, True)


def test_stranding_a_workload_resolves_none_of_its_findings(repo):
    tolerant = deployment(tolerations=[{"key": "dedicated", "operator": "Exists"}])
    pools = documents(TAINTED_GPU, node_pool("general"))
    repo.commit({"web.yaml": tolerant, "pools.yaml": pools})
    assert repo.found() == ["web.yaml:17 warning toleration-without-placement"]
    closed = [node_pool(name, "closed=true:NoExecute") for name in ("gpu", "general")]
    outcome = repo.write({"pools.yaml": documents(*closed)}).run("check", "--since=HEAD")
    assert (outcome.status, "Resolves" in outcome.out) == (1, False)
