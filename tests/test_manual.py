"""The manual's commands and examples run as written, it names every option, and its links hold."""

import inspect
import json
import re
import shlex
from typing import get_args

import pytest

import placement_lint
from placement_lint.cli.arguments import grammar
from placement_lint.model.gap import GapKind
from placement_lint.report.formats import CHECK_FORMATS
from tests.integration.runner import load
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
    [("configuration.md", "placement-baseline.json"), ("explain.md", "matrix.html")],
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


def test_the_upgrade_accepts_what_is_new(repo, project):
    repo.write({"a.yaml": BLANKET}).run("check", "--write-baseline", "placement-baseline.json")
    repo.write({"b.yaml": BLANKET.replace("web", "api")})
    read, accept = (
        shlex.split(c)[1:] for c in blocks(project, "upgrading.md", "sh")[0].splitlines()
    )
    assert [repo.run(*command).status for command in (read, accept, read)] == [1, 0, 0]


def quoted(project, *pages):
    """The words that the pages set as code, outside their examples."""
    text = "".join((project / "docs" / page).read_text("utf-8") for page in pages)
    return set(re.findall(r"[\w-]+", " ".join(re.findall("`(.+?)`", prose(text)))))


def prose(text):
    return re.sub(r"^```.*?^```", "", text, flags=re.M | re.S)


@pytest.mark.parametrize(
    ("command", "page"),
    [
        ("check", "cli.md"),
        ("explain", "explain.md"),
        ("nodes", "nodes.md"),
        ("download", "downloads.md"),
        ("rules", "cli.md"),
    ],
)
def test_every_flag_is_documented(project, command, page):
    flags = set(re.findall(r"--[a-z-]+", grammar()[1][command].format_usage()))
    assert flags - quoted(project, "cli.md", page) == set()


def test_every_name_is_documented(project):
    action = load(project / "action.yml")
    config = json.loads((project / "placement_lint/schemas/config.schema.json").read_text("utf-8"))
    names = {
        "ci.md": [*action["inputs"], *action["outputs"]],
        "pre-commit.md": [hook["id"] for hook in load(project / ".pre-commit-hooks.yaml")],
        "configuration.md": config["properties"],
        "clusters.md": config["properties"]["clusters"]["additionalProperties"]["properties"],
        "coverage.md": get_args(GapKind),
        "formats.md": CHECK_FORMATS,
        "library.md": [
            *inspect.signature(placement_lint.check).parameters,
            *placement_lint.__all__,
        ],
    }
    missing = {page: set(names[page]) - quoted(project, page) for page in names}
    assert missing == {page: set() for page in names}


def test_the_readme_lists_every_page(project):
    listed = re.findall(
        r"^\| \[.*?\]\(docs/(.*?)\)", (project / "README.md").read_text("utf-8"), re.M
    )
    assert sorted(listed) == sorted(page.name for page in (project / "docs").glob("*.md"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links(project):
    patterns = ("README.md", "examples/README.md", "docs/*.md", "rules/*/README.md")
    broken = []
    for page in (page for pattern in patterns for page in project.glob(pattern)):
        for link in re.findall(r"\]\((?!https?:)([^)]+)", prose(page.read_text("utf-8"))):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(project)}: {link}")
    assert broken == []
