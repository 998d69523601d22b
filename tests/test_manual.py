"""The manual's commands and examples run as written, and its links lead somewhere."""

import re
import shlex

import pytest

from tests.manifests import BLANKET


def blocks(project, page, language):
    text = (project / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


@pytest.mark.parametrize("page", ["configuration.md", "clusters.md"])
def test_configs_are_valid(repo, project, page):
    config = blocks(project, page, "yaml")[0]
    outcome = repo.write({".placement-lint.yaml": config, "web.yaml": BLANKET}).run("check")
    assert (outcome.status, outcome.err) == (1, "")


def test_the_ignore_comment(repo, project):
    repo.write({"values.yaml": blocks(project, "configuration.md", "yaml")[1]})
    assert repo.run("check", "--format", "json").json["summary"]["ignored"] == 1


@pytest.mark.parametrize(
    ("page", "written"),
    [("configuration.md", ".placement-lint-baseline.json"), ("explain.md", "matrix.html")],
)
def test_commands(repo, project, page, written):
    repo.write({"web.yaml": BLANKET})
    commands = blocks(project, page, "sh")[0].splitlines()
    assert [repo.run(*shlex.split(command)[1:]).status for command in commands] == [0, 0]
    assert "web" in repo.read(written)


def test_the_library_example(repo, project, capsys):
    repo.write({"web.yaml": BLANKET})
    exec(blocks(project, "library.md", "python")[0])
    assert capsys.readouterr().out.startswith("web.yaml:17:11: warning empty-key-exists: ")


def test_links(project):
    pages = [project / "README.md", *(project / "docs").glob("*.md"), *project.glob("rules/*/*.md")]
    assert [
        f"{page.name}: {target}"
        for page in pages
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
        if not (page.parent / target).exists()
    ] == []
