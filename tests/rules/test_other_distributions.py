"""Rules from other distributions, and the API that `docs/writing-a-rule.md` promises them."""

import os
import re
import subprocess
import sys

import pytest

from placement_lint import rule_api
from placement_lint.model import cluster, pod, pool, workload
from tests.rules.examples import RULES

GUIDE = (RULES.parent / "docs/writing-a-rule.md").read_text("utf-8")
FILES = dict(re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", GUIDE, re.S))
CODE = FILES["acme_placement.py"]
PROMISED = dict(re.findall(r"^\| `([A-Z]\w+)` \|.*\|(.*)\|$", GUIDE, re.M))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder into which pip has installed the guide's distribution, with no network."""
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for name in ("pyproject.toml", "acme_placement.py"):
        (source / name).write_text(FILES[name], "utf-8")
    offline = ["--no-index", "--no-build-isolation", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", *offline, "--target", target, source]
    subprocess.run(pip, check=True)
    return target


@pytest.fixture
def run(site, repo, tmp_path):
    """Runs the command in a process of its own, since rules are loaded once."""
    repo.write({"notebook.yaml": FILES["notebook.yaml"]})

    def run(*arguments, code=None):
        if code is not None:
            (tmp_path / "acme_placement.py").write_text(code, "utf-8")
        path = os.pathsep.join(map(str, (tmp_path, site)))
        command = [sys.executable, "-m", "placement_lint", *arguments]
        environment = os.environ | {"PYTHONPATH": path}
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


def test_the_guides_rule_prints_what_the_guide_shows(run):
    command, shown = re.search(
        r"```console\n\$ placement-lint (.*?)\n(.*?)```", GUIDE, re.S
    ).groups()

    done = run(*command.split())

    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith(shown)


def test_its_docstring_is_its_page(run):
    assert run("rules", "acme-gpu-without-request").stdout == (
        "# acme-gpu-without-request\n\n"
        "A workload tolerates the GPU taint and requests no GPU.\n\n"
        "It would keep an expensive node from scaling down.\n"
    )


def test_its_fix_is_applied(run, repo):
    assert run("check", "--fix", "--unsafe-fixes").returncode == 0
    assert "nvidia.com/gpu" not in repo.read("notebook.yaml")


def test_the_config_knows_its_id(run, repo):
    repo.write({".placement-lint.yaml": "rules: {acme-gpu-without-request: error}"})

    assert run("check").stdout.startswith("error[acme-gpu-without-request]: ")


FAULTS = {
    "duplicate id": (
        CODE.replace("acme-gpu-without-request", "empty-key-exists"),
        "the rule id 'empty-key-exists' is used by both "
        "placement_lint.rules.empty_key_exists and acme_placement",
    ),
    "import fails": (
        "import acme_missing",
        "cannot load the rules of acme_placement: ModuleNotFoundError(",
    ),
    "syntax error": (
        "def check(:\n  pass",
        "cannot load the rules of acme_placement: SyntaxError(",
    ),
    "no rule": ("", "the entry point acme_placement holds no rule"),
    "crash": (
        CODE.replace("== GPU:", "== GPU[99]:"),
        "the rule acme-gpu-without-request crashed on Pod lab/notebook: IndexError(",
    ),
    "yields something else": (
        CODE.replace("yield Problem(", "yield 'bad' or Problem("),
        "a rule must yield Problem values",
    ),
}


@pytest.mark.parametrize(("code", "complaint"), FAULTS.values(), ids=FAULTS)
def test_a_faulty_rule_ends_the_run_with_one_line(run, code, complaint):
    done = run("check", code=code)

    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    assert complaint in line


@pytest.mark.parametrize("name", PROMISED)
def test_the_promised_attributes_exist(name):
    modules = (rule_api, cluster, pod, pool, workload)
    kind = next(getattr(module, name) for module in modules if hasattr(module, name))
    assigned = kind.__init__.__code__.co_names

    assert set(re.findall(r"`(\w+)`", PROMISED[name])) <= {*dir(kind), *assigned}
