"""No connection is made here: a route is only worked out."""

import pytest

from placement_lint.download.failure import DownloadError
from placement_lint.download.routes import Routes
from placement_lint.model.errors import PlacementLintError

MIRRORS = [
    "https://a.example=http://127.0.0.1:8080/a",
    "https://a.example/special/=http://127.0.0.1:9090",
    "git@b.example:team/=/srv/git",
]


@pytest.mark.parametrize(
    ("url", "asked"),
    [
        ("https://a.example/x", "http://127.0.0.1:8080/a/x"),
        ("https://a.example/special/x", "http://127.0.0.1:9090/x"),
        ("https://a.example.other.example/x", "https://a.example.other.example/x"),
        ("https://ann:secret@a.example/x", "http://127.0.0.1:8080/a/x"),
        ("git@b.example:team/x.git", "file:///srv/git/x.git"),
        ("git@c.example:team/x.git", "git@c.example:team/x.git"),
    ],
)
def test_the_longest_mirror_is_taken(url, asked):
    assert Routes(MIRRORS).to(url, "git").url == asked


@pytest.mark.parametrize(
    "url",
    [
        "git@b.example:team/../../x",
        "https://a.example/%2e%2e/x",
        "https://c.example\\@d.example/x",
        "https://c.example#@d.example/x",
        "ssh://-oOption=x/y",
        "ext::true",
        "git://c.example/x",
        "/srv/git/x",
        "https://c.example:99999/x",
    ],
)
def test_refused(url):
    with pytest.raises(DownloadError):
        Routes(MIRRORS).to(url, "git")


def test_hosts_may_have_a_port_or_a_star():
    routes = Routes(hosts=["A.example, b.example:5000", "*.c.example"])
    asked = ["a.example", "b.example", "x.c.example", "c.example", "xa.example"]
    assert [host for host in asked if routes.allows(host, 443)] == ["a.example", "x.c.example"]
    assert routes.allows("b.example", 5000)


@pytest.mark.parametrize(
    "given", [{"hosts": [""]}, {"hosts": ["https://a.example"]}, {"mirrors": ["https://a.example"]}]
)
def test_a_slip_in_a_flag_allows_nothing(given):
    with pytest.raises(PlacementLintError, match="cannot be"):
        Routes(**given)


@pytest.mark.parametrize("mirror", ["https://a.example/={}", "https://a.example/x={}/x"])
def test_a_clone_mirrors_the_url_that_it_was_made_from(tmp_path, mirror):
    (tmp_path / "x").mkdir()
    routes = Routes([mirror.format(tmp_path)])
    assert routes.to("https://a.example/x.git", "git").url == (tmp_path / "x").as_uri()
    (tmp_path / "x.git").mkdir()
    assert routes.to("https://a.example/x.git", "git").url == (tmp_path / "x.git").as_uri()
