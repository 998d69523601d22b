"""No flag that writes a file loses one."""

import os

import pytest

from placement_lint.commands import check
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import Options
from placement_lint.report.formats import CHECK_FORMATS
from tests.manifests import BLANKET, node

FILES = {
    "a.yaml": BLANKET,
    "b.yaml": BLANKET,
    "nodes.txt": node("n"),
    "values.yaml": "nodeSelector: {pool: a}\n",
    "values.json": '{"nodeSelector": {"pool": "a"}}',
    "commented.yaml": "## placement-lint: a.yaml:1:1: warning[x] is known\nnodeSelector: {}\n",
    "scanner.yaml": "scanner:\n  version: 2\n  findings: []\n",
    "broken.yaml": "tolerations: [\n",
    "lint.conf": "exclude: []\n",
    ".placement-lint.yaml": "exclude: []\n",
    "eks/prod.tfvars": 'name = "prod"\n',
    "app/kustomization.yaml": "configMapGenerator: [{name: a, envs: [a.env]}]\n",
    "app/a.env": "A=1\n",
    "chart/Chart.yaml": "name: c\n",
    "chart/files/motd": "hello\n",
}


@pytest.fixture
def refused(repo, monkeypatch):
    """Runs a command that must stop before any work, and gives what it said."""

    def refused(*arguments):
        before = {file: file.read_bytes() for file in repo.path.rglob("*") if file.is_file()}
        with monkeypatch.context() as patch:
            patch.setattr(check, "opened", None)
            outcome = repo.run(*arguments)
        assert (outcome.status, outcome.out) == (2, "")
        assert "bug" not in outcome.err
        assert before == {f: f.read_bytes() for f in repo.path.rglob("*") if f.is_file()}
        return outcome.err

    repo.write(FILES)
    return refused


@pytest.mark.parametrize("flag", ["--output=", "--write-baseline=", "--report=json="])
@pytest.mark.parametrize("name", FILES)
def test_what_a_run_reads_is_not_overwritten(refused, flag, name):
    assert f"would overwrite {name}, " in refused("check", "--config=lint.conf", flag + name)


def test_a_glob_after_the_flag_does_not_turn_a_manifest_into_a_baseline(refused):
    assert "a.yaml, which is a manifest" in refused("check", "--write-baseline", "a.yaml", "b.yaml")


@pytest.mark.parametrize(
    "command",
    [
        ("explain", "b.yaml", "--output"),
        ("nodes", "nodes.txt", "--format=yaml", "--output"),
        ("nodes", "nodes.txt", "--update"),
        ("rules", "--output"),
    ],
)
def test_no_command_overwrites_a_manifest(refused, command):
    assert "which is a manifest" in refused(*command, "a.yaml")


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_to_an_input_is_that_input(refused, link):
    link("values.yaml", "report.txt")
    assert "would overwrite report.txt" in refused("check", "--output", "report.txt")


def test_the_library_refuses_too(repo):
    repo.write(FILES)
    with pytest.raises(PlacementLintError, match=r"would overwrite a\.yaml"):
        check.run_check(Options(write_baseline="a.yaml"))


def test_only_a_baseline_replaces_a_baseline(repo, refused):
    write = ("check", "a.yaml", "--write-baseline", "base.json")
    assert (
        repo.run(*write).status == repo.run(*write, "base.json", "--baseline=base.json").status == 0
    )
    assert "base.json, which is a baseline" in refused("check", "--output", "base.json")
    repo.write({"base.json": repo.read("base.json").replace('"path"', '\n<<<<<<< HEAD\n"path"')})
    assert repo.run(*write).status == 0


def test_a_pool_file_is_replaced_unless_it_is_read(repo, refused):
    write = ("--format=yaml", "--output=pools.yaml")
    assert [repo.run("nodes", "nodes.txt", *write).status for _ in range(2)] == [0, 0]
    assert "--update merges" in refused("nodes", ".", *write)
    assert "pools.yaml" in refused("nodes", "nodes.txt", "--check=pools.yaml", *write)


@pytest.mark.parametrize("name", CHECK_FORMATS)
def test_a_report_replaces_the_last_one(repo, name):
    repo.write({"web.yaml": BLANKET})
    arguments = ("check", "web.yaml", "--format", name, "--output", "out.json")
    assert [repo.run(*arguments).status for _ in range(2)] == [1, 1]


def test_a_file_that_nothing_reads_is_replaced(repo):
    repo.write({"web.yaml": BLANKET, "out.txt": "old: text"})
    assert repo.run("check", "--output", "out.txt").status == 1


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (("--output=x", "--report=json=./x"), "--report json and --output would both write x"),
        (("--output=x", "--write-baseline=x"), "would both write x"),
        (("--output=missing/x",), "No such file or directory"),
        (("--output=app",), "Is a directory"),
    ],
)
def test_what_cannot_be_written_is_said_before_the_work(refused, flags, complaint):
    assert complaint in refused("check", *flags)
