import pytest

from placement_lint.render.kustomize.urls import base_or_file


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("github.com/a/b/config/x?ref=v1", ("https://github.com/a/b", "v1", "config/x")),
        ("https://github.com/a/b/config", ("https://github.com/a/b", "", "config")),
        (
            "git::https://h.example/a/b/c.git//x?version=v2",
            ("https://h.example/a/b/c.git", "v2", "x"),
        ),
        ("https://h.example/a/b.git/x?ref=a%2Fb", ("https://h.example/a/b.git", "a/b", "x")),
        ("https://h.example/a/p/_git/r/x", ("https://h.example/a/p/_git/r", "", "x")),
        ("git@h.example:a/b/x?timeout=90&ref=v1", ("git@h.example:a/b", "v1", "x")),
        ("ssh://git@h.example:22/a/b", ("ssh://git@h.example:22/a/b", "", ".")),
        ("https://github.com/a/b/releases/download/v1/all", None),
        ("https://raw.githubusercontent.com/a/b/v1/all.yaml", None),
        ("https://gitlab.com/api/v4/projects/1/repository/files/a/raw?ref=main", None),
        ("https://h.example/install/latest", None),
    ],
)
def test_a_base_in_git_or_else_a_file(url, expected):
    remote = base_or_file(url, None)
    assert ((remote.url, remote.version, remote.path) if remote.kind == "git" else None) == expected
