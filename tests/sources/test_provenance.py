import pytest

from placement_lint.sources.provenance import provenance_of
from placement_lint.sources.scope import Scope
from placement_lint.sources.snapshot import Snapshot


def provenance(folder):
    return provenance_of(Scope(Snapshot(folder), (".",)))


@pytest.mark.parametrize(
    ("remote", "link"),
    [
        ("git@github.com:a/b.git", "https://github.com/a/b/blob/COMMIT/app/x.yaml#L3"),
        (
            "ssh://git@gitlab.acme.test:2222/a/b/c",
            "https://gitlab.acme.test/a/b/c/-/blob/COMMIT/app/x.yaml#L3",
        ),
        (
            "https://t:s@bitbucket.org/a/b",
            "https://bitbucket.org/a/b/src/COMMIT/app/x.yaml#lines-3",
        ),
        ("https://code.test:8443/a/b", "https://code.test:8443/a/b/-/blob/COMMIT/app/x.yaml#L3"),
        ("https://unknown.test/a/b", ""),
        ("/srv/github/b.git", ""),
    ],
)
def test_a_line_has_a_link_where_the_host_is_known(repo, monkeypatch, remote, link):
    monkeypatch.setenv("CI_SERVER_URL", "https://code.test:8443")
    repo.commit({"app/x.yaml": "a: 1\n"}).git("remote", "add", "origin", remote)
    found = provenance(repo.path / "app")
    assert found.link("x.yaml", 3) == link.replace("COMMIT", found.commit)


def test_a_file_that_differs_from_the_commit_has_no_link(repo):
    repo.commit({"a.yaml": "a: 1\n", "b.yaml": "a: 1\n"}).write({"a.yaml": "", "new.yaml": ""})
    repo.git("remote", "add", "origin", "git@github.com:a/b")
    found = provenance(repo.path)
    assert (found.is_modified, list(found.files)) == (True, ["b.yaml"])


def test_there_is_none_before_the_first_commit(repo):
    assert provenance(repo.path) is None
    repo.git("init")
    assert provenance(repo.path) is None
