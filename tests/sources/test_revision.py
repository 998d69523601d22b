import json
import os
import subprocess
import sys

import pytest

from placement_lint.model.errors import PlacementLintError
from placement_lint.sources.revision import earlier
from placement_lint.sources.snapshot import Snapshot
from placement_lint.sources.walk import walk

POD = "kind: Pod\nmetadata:\n  name: web\nspec:\n  nodeSelector:\n    pool: general\n"


@pytest.fixture(autouse=True)
def own_git(monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def git(folder, *arguments, stdin=None):
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def commit(folder, files):
    write(folder, files)
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "change")
    return git(folder, "rev-parse", "HEAD")


def files_of(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def new_repository(folder):
    git(folder.parent, "init", "-b", "main", folder)
    return folder


@pytest.fixture
def repo(tmp_path):
    folder = new_repository(tmp_path / "repo")
    commit(folder, {"apps/web.yaml": POD, "nodes.yaml": "a\nb\nc\nd\n"})
    return folder


def error_of(folder, ref):
    with pytest.raises(PlacementLintError) as caught:
        earlier(Snapshot(folder), ref)
    return str(caught.value)


def files_in(snapshot):
    return {path: snapshot.read_bytes(path) for path, _ in walk(snapshot, snapshot.directory)}


def test_it_shows_the_merge_base(repo):
    base = git(repo, "rev-parse", "HEAD")
    git(repo, "branch", "topic")
    commit(repo, {"later.yaml": "x\n"})
    git(repo, "switch", "topic")
    commit(repo, {"nodes.yaml": "a\nB\nc\nd\ne\n"})
    write(repo, {"new.yaml": "p\nq\n"})
    (repo / "apps/web.yaml").unlink()
    revision = earlier(Snapshot(repo), "main")
    assert files_in(revision.snapshot) == {
        "apps/web.yaml": POD.encode(),
        "nodes.yaml": b"a\nb\nc\nd\n",
    }
    assert revision.label == f"main ({base[:7]})"
    assert revision.changed == {"nodes.yaml", "new.yaml"}
    assert (revision.deleted, revision.renamed) == ({"apps/web.yaml"}, {})
    assert revision.changed_lines("nodes.yaml") == {2, 5}
    assert revision.changed_lines("new.yaml") == {1, 2}
    assert revision.changed_lines("other.yaml") == set()


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a\nb\nd\n", {2}),
        ("b\nc\nd\n", {1}),
        ("a\r\nb\r\nc\r\nd\r\n", set()),
        ("a\nb\nC\nd".encode("utf-16"), {3}),
    ],
)
def test_changed_lines(repo, text, lines):
    write(repo, {"nodes.yaml": text})
    revision = earlier(Snapshot(repo), "HEAD")
    assert revision.changed_lines("nodes.yaml") == lines


def test_from_a_new_folder_with_odd_names(repo):
    odd = 'é "x"\t*\n.yaml'
    commit(repo, {odd: "1\n"})
    write(repo, {odd: "2\n", "new/-a.yaml": "x\n"})
    revision = earlier(Snapshot(repo / "new"), "HEAD")
    assert revision.snapshot.prefix == "new/"
    assert revision.changed == {f"../{odd}", "-a.yaml"}
    assert revision.snapshot.text(f"../{odd}") == "1\n"


def test_a_rename_survives_reformatting(repo):
    (repo / "apps/web.yaml").unlink()
    pod = {
        "spec": {"nodeSelector": {"pool": "general"}},
        "kind": "Pod",
        "metadata": {"name": "web"},
    }
    write(repo, {"site.json": json.dumps(pod), "other.yaml": "kind: Service\n"})
    revision = earlier(Snapshot(repo), "HEAD")
    assert (revision.renamed, revision.deleted) == ({"apps/web.yaml": "site.json"}, set())


def test_equal_files_follow_their_folders(repo):
    commit(repo, {f"old/{n}/pod.yaml": POD for n in range(50)})
    git(repo, "mv", "old", "new")
    revision = earlier(Snapshot(repo), "HEAD")
    assert revision.renamed == {f"old/{n}/pod.yaml": f"new/{n}/pod.yaml" for n in range(50)}
    assert revision.changed_lines("new/1/pod.yaml") == set()


def test_it_writes_nothing_and_runs_nothing(repo, tmp_path):
    attributes = "* filter=spy diff=spy export-subst\napps export-ignore\n"
    commit(repo, {".gitattributes": attributes, "id.yaml": "$Format:%H$\n"})
    spy = f"touch {tmp_path}/ran; cat"
    for key in ("filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv", "diff.external"):
        git(repo, "config", key, spy)
    git(repo, "config", "core.fsmonitor", spy)
    git(repo, "config", "filter.spy.required", "true")
    write(repo, {"id.yaml": "changed\n"})
    os.utime(repo / ".git/index", (1, 1))  # Every time stamp is now in doubt.
    before, changed_at = files_of(repo), (repo / "nodes.yaml").stat().st_ctime_ns
    revision = earlier(Snapshot(repo), "HEAD")
    assert revision.snapshot.text("id.yaml") == "$Format:%H$\n"
    assert revision.snapshot.text("apps/web.yaml") == POD
    assert (revision.changed, revision.changed_lines("id.yaml")) == ({"id.yaml"}, {1})
    assert (files_of(repo), (repo / "nodes.yaml").stat().st_ctime_ns) == (before, changed_at)
    assert not (tmp_path / "ran").exists()


def test_links_are_as_they_were(repo):
    (repo / "link").symlink_to("apps")
    (repo / "alias.yaml").symlink_to("nodes.yaml")
    commit(repo, {})
    (repo / "link").unlink()
    write(repo, {"link/sub/pod.yaml": POD, "nodes.yaml": "new\n"})
    snapshot = earlier(Snapshot(repo), "HEAD").snapshot
    assert (snapshot.kind("link"), snapshot.listing("link")) == ("link", ["web.yaml"])
    assert snapshot.text("alias.yaml") == "a\nb\nc\nd\n"


def test_what_git_does_not_hold_is_on_both_sides(repo, tmp_path):
    commit(new_repository(tmp_path / "lib"), {"base.yaml": POD})
    git(repo, "-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "lib")
    commit(repo, {".gitignore": "*.tgz\nbuild/\n"})
    write(repo, {"apps/charts/db.tgz": "chart", "build/out.yaml": POD})
    revision = earlier(Snapshot(repo), "HEAD")
    assert all(map(revision.snapshot.is_file, ["lib/base.yaml", "apps/charts/db.tgz"]))
    assert revision.changed == revision.deleted == set()


def test_a_partial_clone_fetches_nothing(repo, tmp_path):
    commit(repo, {"nodes.yaml": "new\n"})
    git(repo, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", repo.as_uri(), "partial")
    before = files_of(tmp_path / "partial")
    revision = earlier(Snapshot(tmp_path / "partial"), "HEAD^")
    assert revision.changed == revision.missing == {"nodes.yaml"}
    assert list(files_in(revision.snapshot)) == ["apps/web.yaml"]
    assert files_of(tmp_path / "partial") == before


@pytest.mark.parametrize("linked", [False, True])
def test_inside_a_commit_hook(repo, tmp_path, linked):
    script = f"""#!{sys.executable}
from pathlib import Path
from placement_lint.sources.revision import earlier, Snapshot
revision = earlier(Snapshot(Path.cwd() / "apps"), "HEAD")
Path({str(tmp_path)!r}, "seen").write_text(repr((revision.changed, revision.deleted)))
"""
    write(repo, {".git/hooks/pre-commit": script})
    (repo / ".git/hooks/pre-commit").chmod(0o755)
    if linked:
        git(repo, "worktree", "add", tmp_path / "linked")
        repo = tmp_path / "linked"
    write(repo, {"apps/web.yaml": "x\n"})
    git(repo, "rm", "nodes.yaml")
    git(repo, "commit", "-am", "change")
    assert (tmp_path / "seen").read_text() == "({'web.yaml'}, {'../nodes.yaml'})"


def test_before_the_first_commit(tmp_path):
    write(folder := new_repository(tmp_path / "new"), {"a.yaml": POD, "b.yaml": POD})
    git(folder, "add", "a.yaml")
    revision = earlier(Snapshot(folder), "HEAD")
    assert files_in(revision.snapshot) == {}
    assert (revision.label, revision.changed) == ("HEAD (no commit yet)", {"a.yaml", "b.yaml"})


def test_what_a_merge_brings_from_the_ref_is_not_new(repo):
    git(repo, "branch", "topic")
    commit(repo, {"theirs.yaml": "x\n"})
    git(repo, "switch", "topic")
    commit(repo, {"ours.yaml": "y\n"})
    git(repo, "merge", "--no-commit", "main")
    for ref, changed in (("main", "ours.yaml"), ("HEAD", "theirs.yaml")):
        revision = earlier(Snapshot(repo), ref)
        assert revision.changed == {changed}


def test_errors_say_what_to_do(repo, tmp_path, monkeypatch):
    assert "run `git fetch origin nope`" in error_of(repo, "origin/nope")
    assert "name a branch, tag or commit" in error_of(repo, "--all")
    assert "run it inside a clone" in error_of(tmp_path, "HEAD")
    commit(repo, {"nodes.yaml": "new\n"})
    git(tmp_path, "clone", "--depth=1", repo.as_uri(), "shallow")
    assert error_of(tmp_path / "shallow", "HEAD^") == (
        "--since HEAD^: git knows no such revision in this shallow clone; "
        "run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
    )
    monkeypatch.setenv("PATH", "")
    assert "needs git: install it" in error_of(repo, "HEAD")
