"""Fixtures that every package's tests share."""

import json
import os
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

from placement_lint.cli.main import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


class Repo:
    """A scratch folder, which is the working directory, and the command line run inside it."""

    def __init__(self, path, capsys):
        self.path = path
        self._capsys = capsys

    def write(self, files):
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            text = isinstance(content, str)
            file.write_bytes(textwrap.dedent(content).lstrip("\n").encode() if text else content)
        return self

    def read(self, name):
        return (self.path / name).read_text("utf-8")

    def run(self, *arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *self._capsys.readouterr())

    def findings(self, *arguments):
        return self.run("check", "--format", "json", *arguments).json["findings"]

    def found(self, *arguments):
        """Each finding as `path:line severity rule`."""
        return [
            f"{f['path']}:{f['line']} {f['severity']} {f['rule']}"
            for f in self.findings(*arguments)
        ]

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def commit(self, files=None):
        self.write(files or {})
        if not (self.path / ".git").exists():
            self.git("init", "--initial-branch", "main")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Change")
        return self


@pytest.fixture(scope="session", autouse=True)
def _never_the_users_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLACEMENT_LINT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def repo(tmp_path, monkeypatch, capsys):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    path = tmp_path / "repo"
    path.mkdir()
    monkeypatch.chdir(path)
    return Repo(path, capsys)


@pytest.fixture(scope="session")
def project():
    return Path(__file__).parents[1]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """`.ci/run` provides every program and file, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"skipped, though FAIL_ON_SKIP is set: {report.longrepr[2]}"
    return report


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache of the test's own."""
    monkeypatch.setenv("PLACEMENT_LINT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
