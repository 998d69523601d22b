"""A walk sees the files that git sees."""

import pytest

from placement_lint.sources.snapshot import Snapshot
from placement_lint.sources.walk import walk
from tests.manifests import BLANKET

FILES = ["top.yaml", "notes.txt", "apps/web.yaml", "apps/old/web.yaml", "build/apps/out.yaml"]


def walked(folder):
    return sorted(path for path, _ in walk(Snapshot(folder), folder))


@pytest.mark.parametrize(
    "patterns",
    [
        "build/",
        "/apps",
        "apps",
        "*.yaml !web.yaml",
        "* !*/ !*.yaml",
        "* !/apps !/apps/**",
        "/* !/apps",
        "/* !/apps /apps/old",
        "apps/** !apps/web.yaml",
        "apps/* !apps/old",
        "apps/ !apps/web.yaml",
        "**/old [bt]*.yaml",
        "top.yaml/ \\ [",
    ],
)
def test_ignore_patterns_mean_what_they_do_to_git(repo, patterns):
    repo.commit().write(dict.fromkeys(FILES, "") | {".gitignore": "\r\n".join(patterns.split())})
    seen_by_git = repo.git("ls-files", "--others", "--exclude-standard").split()
    assert walked(repo.path) == sorted(seen_by_git)


def test_a_nearer_ignore_file_wins_from_any_folder(repo):
    ignores = {".gitignore": "web.yaml\n", "apps/old/.gitignore": "!web.yaml\n"}
    repo.commit().write(dict.fromkeys(FILES, "") | ignores)
    assert walked(repo.path / "apps") == ["old/.gitignore", "old/web.yaml"]


def test_an_ignored_folder_is_walked_when_it_is_named(repo):
    repo.commit().write(dict.fromkeys(FILES, "") | {".gitignore": "build/\n"})
    assert walked(repo.path / "build") == ["apps/out.yaml"]


def test_a_tracked_file_counts_whatever_ignores_it(repo):
    repo.commit({"apps/web.yaml": BLANKET}).commit({".gitignore": "*\n!.gitignore\n"})
    repo.write({"apps/web.yaml.yaml": BLANKET, "apps/web.yml": BLANKET, "app/web.yaml": BLANKET})
    assert repo.found() == ["apps/web.yaml:17 warning empty-key-exists"]
    repo.write({"apps/web.yaml": "# Moved down.\n" + BLANKET})
    assert repo.found("--since", "HEAD") == []


def test_vendored_code_and_schemas_are_left_out(repo):
    repo.write(dict.fromkeys(["vendor/a.yaml", "a/testdata/b.yaml", "values.schema.json", "b"], ""))
    assert walked(repo.path) == ["b"]
