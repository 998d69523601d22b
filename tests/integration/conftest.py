"""The project as a user receives it. Slow steps happen once, also across xdist's workers."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from tests.integration.programs import git, run
from tests.integration.runner import Runner


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """`once(name, fill)` gives a folder that `fill` has filled, in this process or another."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def once(name, fill):
        folder, done = shared / name, shared / f"{name}.done"
        with FileLock(shared / f"{name}.lock"):
            if not done.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill(folder)
                done.touch()
        return folder

    return once


@pytest.fixture(scope="session")
def snapshot(once, project):
    """A git repository whose one commit is the working tree, with its uncommitted changes."""

    def fill(folder):
        left_out = shutil.ignore_patterns(".git", ".venv", ".tools", ".*_cache", "__pycache__")
        shutil.copytree(project, folder, ignore=left_out, dirs_exist_ok=True)
        git(folder, "init", "--initial-branch", "main")
        git(folder, "add", "--all")
        git(folder, "commit", "--message", "Snapshot")
        git(folder, "clean", "-dfX")

    return once("snapshot", fill)


@pytest.fixture(scope="session")
def as_own_copy(snapshot):
    """Fills in the placeholders of a snippet, as its reader would."""
    revision = git(snapshot, "rev-parse", "HEAD").strip()
    return lambda text: text.replace("YOUR_COPY_URL", snapshot.as_uri()).replace(
        "YOUR_COPY_REV", revision
    )


@pytest.fixture(scope="session")
def pre_commit_home(once, as_own_copy):
    """pre-commit's store, in which the hooks' environment is built."""

    def fill(folder):
        config = "repos: [{repo: 'YOUR_COPY_URL', rev: 'YOUR_COPY_REV', hooks: [{id: %s}]}]"
        (folder / ".pre-commit-config.yaml").write_text(as_own_copy(config % "placement-lint"))
        git(folder, "init")
        store = {"PRE_COMMIT_HOME": str(folder / "store")}
        run(folder, sys.executable, "-m", "pre_commit", "install-hooks", env=store)

    return once("pre-commit", fill) / "store"


@pytest.fixture
def on_path(monkeypatch):
    """This environment's `placement-lint` and `pre-commit`, whether or not it is activated."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.fixture
def example(repo, snapshot, on_path, monkeypatch):
    """An example as a repository of its own. A fixed date keeps the hash that the manual shows."""
    for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
        monkeypatch.setenv(name, "2026-01-01T00:00:00Z")

    def example(name):
        shutil.copytree(snapshot / "examples" / name, repo.path, dirs_exist_ok=True)
        return repo.commit()

    return example


@pytest.fixture
def shop(example):
    return example("shop")


@pytest.fixture
def runner(once, snapshot, repo, tmp_path):
    """A job in `repo`. Jobs share RUNNER_TEMP, so that the Action installs itself only once."""
    temp = once("runner temp", lambda folder: Runner(snapshot, folder, folder, folder).action())
    return Runner(snapshot, repo.path, temp, tmp_path)
