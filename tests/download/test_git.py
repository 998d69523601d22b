import pytest

from placement_lint.cache.downloads import Downloads
from placement_lint.download import limits
from placement_lint.model.remote import Remote
from tests.charts import CHARTS, chart_files

URL = "https://git.example.com/team/base"
BASE = {"deploy/kustomization.yaml": "resources: []\n"}


@pytest.fixture(autouse=True)
def _quickly(request):
    if "certificate" not in request.fixturenames:
        request.getfixturevalue("without_rendering")


def naming(*urls):
    return {"kustomization.yaml": "resources:\n" + "".join(f"  - {url}\n" for url in urls)}


def names(cache, ref=""):
    return sorted(Downloads(cache).find(Remote.git(URL, ref, "", None)).names())


def test_a_tag_and_a_commit_are_pinned_and_a_branch_is_followed(repo, server, download):
    first = server.commit("base", BASE, tag="v1.0.0")
    second = server.commit("base", {"README": "2"})
    refs = ("v1.0.0", first, first[:8], "main", "1.x")
    repo.write(naming(*(f"{URL}//deploy?ref={ref}" for ref in refs)))
    out = download().out
    assert "5 downloads: 5 downloaded." in out
    assert f"{URL} main -> {second[:12]}\n" in out
    assert f"{URL} 1.x -> v1.0.0\n" in out
    server.requests.clear()
    third = server.commit("base", {"README": "3"})
    assert "5 downloads: 1 downloaded, 4 present." in download().out
    assert server.requests.count("/git/base/info/refs") == 3
    assert f"{URL} main is {third[:12]}" in repo.run("check").out


def test_what_a_download_names_is_downloaded_in_turn(repo, server, download):
    chart = chart_files("outer")
    chart["Chart.yaml"] += (
        f"dependencies: [{{name: certs, version: 1.0.0, repository: '{CHARTS}'}}]"
    )
    server.add_chart()
    server.files["/v1.0.0/all.yaml"] = b"kind: Namespace\n"
    inner = "resources: [https://files.example.com/v1.0.0/all.yaml]\nhelmCharts: [{name: outer}]"
    files = {f"charts/outer/{name}": text for name, text in chart.items()}
    server.commit("inner", {"kustomization.yaml": inner, **files})
    server.commit("base", naming("https://git.example.com/team/inner?ref=main"))
    repo.write(naming(f"{URL}?ref=main"))
    assert "4 downloads: 4 downloaded." in download().out


def test_no_hook_runs_and_no_submodule_or_link_is_followed_out(
    repo, server, download, cache, tmp_path, monkeypatch
):
    hook = tmp_path / "hooks" / "reference-transaction"
    hook.parent.mkdir()
    hook.write_text(f"#!/bin/sh\n: > {tmp_path}/ran\n")
    hook.chmod(0o755)
    (tmp_path / "secret").write_text("secret")
    commit = server.commit("other", {"README": ""})
    (server.folder / "base").mkdir()
    for name, target in {"out": tmp_path / "secret", "in": "deploy", "loop": "."}.items():
        (server.folder / "base" / name).symlink_to(target)
    modules = f'[submodule "sub"]\npath = sub\nurl = {server.url}/git/other\n'
    server.commit("base", {**BASE, ".gitmodules": modules})
    server.git("base", "update-index", "--add", "--cacheinfo", f"160000,{commit},sub")
    server.git("base", "commit", "--message=Add a submodule")
    short = server.git("base", "rev-parse", "--short=8", "HEAD")
    (tmp_path / "config").write_text(f"[core]\nhooksPath = {hook.parent}\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    repo.write(naming(f"{URL}//deploy?ref={short}&submodules=true"))
    assert download().status == 0
    assert names(cache, short) == [
        ".gitmodules",
        "deploy/kustomization.yaml",
        "in/kustomization.yaml",
    ]
    assert not (tmp_path / "ran").exists()
    assert not any("other" in path for path in server.requests)


def test_a_dropped_connection_is_tried_again(repo, server, download):
    server.commit("base", BASE)
    server.drops["/git/base/info/refs"] = 1
    repo.write(naming(f"{URL}//deploy"))
    assert download().status == 0


def test_failures_name_their_cause(repo, server, download, monkeypatch):
    monkeypatch.setattr(limits, "GIT_BYTES", 1 << 20)
    server.commit("base", {"large": "0" * (2 << 20)})
    repo.write(naming(f"{URL}?ref=main", f"{URL}?ref=--upload-pack=true"))
    out = download().out
    assert "kustomization.yaml:2: it is larger than 1 MiB" in out
    assert "kustomization.yaml:3: it has no branch or tag --upload-pack=true" in out


def test_a_server_cannot_send_git_to_another_host(repo, server, start_server, download):
    other = start_server()
    other.commit("base", BASE)
    server.redirects["/git/base/info/refs"] = f"http://localhost:{other.port}/git/base/info/refs"
    repo.write(naming(f"{URL}//deploy"))
    assert "it needs localhost, which is not among the allowed hosts" in download().out
    assert other.requests == []


def test_local_paths_and_plain_http_only_through_a_mirror(repo, server, cache):
    server.commit("base", BASE)
    local = (server.folder / "base").as_uri()
    repo.write(naming(f"{local}//deploy", f"{server.url}/git/base//deploy", f"{URL}//deploy"))
    out = repo.run("download", f"--mirror={URL}={server.folder}/base", "--allow-host=127.0.0.1").out
    assert out.count("is not https or ssh, and so can be had only through --mirror") == 2
    assert server.requests == []
    assert names(cache) == [*BASE]


def test_over_https_with_the_users_credential_helper(
    repo, start_server, certificate, tmp_path, monkeypatch
):
    server = start_server(certificate)
    server.commit("base", BASE)
    server.login = "ann:hunter2"
    (tmp_path / "logins").write_text(server.url.replace("//", "//ann:hunter2@") + "\n")
    (tmp_path / "config").write_text(f"[credential]\nhelper = store --file {tmp_path}/logins\n")
    monkeypatch.setenv("GIT_SSL_CAINFO", str(certificate))
    repo.write(naming(f"{server.url}/git/base//deploy"))
    assert "terminal prompts disabled" in repo.run("download", "--allow-host=127.0.0.1").out
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    assert repo.run("download", "--allow-host=127.0.0.1").status == 0
