"""Installed outside the checkout, the product has all its files."""

import json
import shlex
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.integration.programs import git, run
from tests.integration.runner import load
from tests.integration.samples import snippet


@pytest.fixture(scope="session")
def wheel(once, snapshot):
    """`build` makes the sdist and then the wheel from it, so this tries both."""

    def fill(folder):
        git(folder, "clone", snapshot, ".")
        run(folder, sys.executable, "-m", "build", "--no-isolation")

    return next(once("wheel", fill).glob("dist/*.whl"))


def test_the_wheel_holds_every_file_and_no_other(wheel, snapshot):
    tracked = git(snapshot, "ls-files", "placement_lint", "rules").splitlines()
    wanted = {
        f"placement_lint/{path.removeprefix('placement_lint/')}"
        for path in tracked
        if "/examples/" not in path
    }
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == wanted
    assert "placement_lint/py.typed" in held


@pytest.fixture(params=["wheel", "git URL", "clone"])
def installed(request, wheel, snapshot, project, as_own_copy, tmp_path):
    """The `bin` of a new environment. The dependencies are borrowed from this one, for speed;
    the hooks' and the Action's tests install them for real."""
    gitlab = load(project / "examples/ci/gitlab-ci.yml")["placement-lint"]
    command = {
        "wheel": f"pip install {shlex.quote(str(wheel))}",
        "git URL": as_own_copy(*gitlab["before_script"]),
        "clone": snippet(project / "README.md", "sh", "pip install"),
    }[request.param]
    home, clone = tmp_path / "environment", tmp_path / "clone"
    venv.create(home, symlinks=True)
    git(tmp_path, "clone", snapshot, clone)
    pip, *arguments = shlex.split(command, comments=True)
    run(clone, sys.executable, "-m", pip, "--python", home / "bin/python", *arguments, "--no-deps")
    clone.rename(tmp_path / "moved")
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return home / "bin"


def test_it_lints_prints_a_page_and_writes_html(installed, shop, snapshot):
    where = run(shop.path, installed / "python", "-c", "import placement_lint as p; print(p)")
    assert str(installed.parent) in where
    program = installed / "placement-lint"
    shop.write({".placement-lint.yaml": "exclude: [apps/]"})
    output = run(shop.path, program, "check", "--report", "html=audit.html", status=1)
    assert "--> helm/search/values.yaml:7:5" in output
    assert "noschedule-without-noexecute" in shop.read("audit.html")
    rules = json.loads(run(shop.path, program, "rules", "empty-key-exists", "--format", "json"))
    page = (snapshot / "rules/empty_key_exists/README.md").read_text("utf-8")
    assert rules["rules"][0]["page"] == page
