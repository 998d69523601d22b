import socket
import subprocess
import tarfile

import pytest

from placement_lint.download import limits
from tests.charts import CHARTS, application, chart_files
from tests.download.servers import archive, package


def gaps(repo):
    found = repo.run("check", "--format=json").json["coverage"]["gaps"]
    return [gap["kind"] for gap in found if gap["kind"] != "no-nodes"]


def test_what_helm_packaged_is_rendered_with_no_connection(
    repo, server, download, helm, monkeypatch
):
    source = server.folder / "certs"
    for name, text in chart_files().items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(text)
    for command in (["package", "certs"], ["repo", "index", ".", "--url", CHARTS]):
        subprocess.run([helm, *command], cwd=server.folder, check=True, capture_output=True)
    server.files = {f"/{file.name}": file.read_bytes() for file in server.folder.glob("*.*")}
    repo.write({"app.yaml": application()})
    assert gaps(repo) == ["remote-chart"]
    assert download().out.startswith(f"downloaded  certs 1.0.0 from {CHARTS}\n")
    assert download().out.startswith("present")

    monkeypatch.setattr(socket.socket, "connect", None)
    for name in ("HTTP_PROXY", "HTTPS_PROXY"):  # Whatever a program asked for would show there.
        monkeypatch.setenv(name, server.url)
    repo.write({"other.yaml": application(name="other", url=server.url)})
    result = repo.run("check", "--format=json").json
    assert result["coverage"]["workloads"] >= 3
    assert server.requests == ["/index.yaml", "/certs-1.0.0.tgz"]


def test_the_login_of_helm_repo_add_is_used_and_goes_nowhere_else(
    repo, server, start_server, download, helm, cache
):
    storage = start_server()
    server.add_chart()
    storage.files["/chart.tgz"] = server.files["/certs-1.0.0.tgz"]
    server.redirects["/certs-1.0.0.tgz"] = "https://storage.example.com/chart.tgz"
    server.login = "ann:hunter2"
    repo.write({"app.yaml": application()})
    mirror = f"--mirror=https://storage.example.com={storage.url}"
    assert "answered 401" in download(mirror).out
    login = ["--username=ann", "--password=hunter2"]
    subprocess.run(
        [helm, "repo", "add", "ours", server.url, *login], check=True, capture_output=True
    )
    assert download(mirror).status == 0
    assert (storage.requests, storage.logins) == (["/chart.tgz"], [])
    assert not any(b"hunter2" in file.read_bytes() for file in cache.rglob("*.*"))


@pytest.mark.usefixtures("without_rendering")
class TestTransfer:
    def test_a_range_is_resolved_again_and_the_report_says_to_what(self, repo, server, download):
        for version in ("1.2.0", "2.0.0", "1.10.0", "1.11.0-rc.1"):
            server.add_chart(version=version)
        repo.write({"app.yaml": application(version="1.x")})
        assert f"downloaded  certs 1.x from {CHARTS} -> 1.10.0\n" in download().out
        assert "present" in download().out
        assert server.requests.count("/certs-1.10.0.tgz") == 1
        server.add_chart(version="1.11.0")
        download()
        assert "certs 1.x is 1.11.0" in repo.run("check").out

    @pytest.mark.parametrize("between, end", [("# The newest\n", "\n"), ("", "")])
    def test_an_index_that_was_written_by_hand(self, repo, server, download, between, end):
        entries = []
        for version in ("1.0.0", "1.1.0"):
            server.add_chart(version=version)
            entries.append(f"  - urls: [certs-{version}.tgz]\n    version: {version}")
        index = f"entries:\n  certs:\n{entries[0]}\n{between}{entries[1]}{end}"
        server.files["/index.yaml"] = index.encode()
        repo.write({"app.yaml": application(version="1.x")})
        assert "-> 1.1.0\n" in download().out

    def test_a_failure_spares_the_rest_and_one_index_serves_all(self, repo, server, download):
        server.add_chart()
        repo.write({"a.yaml": application(), "b.yaml": application(name="cert")})
        repo.write({"c.yaml": application(version="3.0.0")})
        outcome = download()
        assert (outcome.status, outcome.err) == (2, "placement-lint: error: 2 downloads failed\n")
        assert "b.yaml:7: the repository has no such chart, but certs\n" in outcome.out
        assert "c.yaml:7: no version fits; the newest is 1.0.0\n" in outcome.out
        assert "3 downloads: 1 downloaded, 2 failed." in outcome.out
        assert server.requests.count("/index.yaml") == 1

    @pytest.mark.parametrize(("drops", "status"), [(2, 0), (3, 2)])
    def test_a_dropped_connection_is_tried_again(
        self, repo, server, download, cache, drops, status
    ):
        server.add_chart()
        server.drops["/certs-1.0.0.tgz"] = drops
        repo.write({"app.yaml": application()})
        assert download().status == status
        assert len(list(cache.glob("downloads/*.zip"))) == (status == 0)

    def test_a_silent_server_is_given_up(self, repo, monkeypatch):
        monkeypatch.setattr(limits, "SILENCE_SECONDS", 0.05)
        repo.write({"app.yaml": application()})
        with socket.create_server(("127.0.0.1", 0)) as silent:
            mirror = f"--mirror={CHARTS}=http://127.0.0.1:{silent.getsockname()[1]}"
            assert "timed out" in repo.run("download", mirror, "--allow-host=127.0.0.1").out

    def test_a_wrong_digest_is_refused(self, repo, server, download):
        server.add_chart(digest="0" * 64)
        repo.write({"app.yaml": application()})
        assert "does not have the digest that the index gives" in download().out
        assert gaps(repo) == ["remote-chart"]

    @pytest.mark.parametrize(
        ("name", "kind", "target", "reason"),
        [
            ("certs/../../outside", tarfile.REGTYPE, "", "a path that leads out of it"),
            ("/outside", tarfile.REGTYPE, "", "a path that leads out of it"),
            ("certs/link", tarfile.SYMTYPE, "../outside", "a link that leads out of it"),
            ("certs/link", tarfile.LNKTYPE, "/outside", "a link that leads out of it"),
            ("certs/pipe", tarfile.FIFOTYPE, "", "no regular file"),
        ],
    )
    def test_a_hostile_archive_is_refused(self, repo, server, download, name, kind, target, reason):
        member = tarfile.TarInfo(name)
        member.type, member.linkname = kind, target
        server.add_chart(data=archive({"certs/Chart.yaml": "name: certs"}, member))
        repo.write({"app.yaml": application()})
        assert reason in download().out
        assert gaps(repo) == ["remote-chart"]

    @pytest.mark.parametrize(
        ("data", "reason"),
        [
            (archive({"certs/Chart.yaml": "0" * (2 << 20)}), "unpacks to more than 1 MiB"),
            (b"0" * (2 << 20), "larger than 1 MiB"),
            (b"<html>", "not a readable chart archive"),
            (archive({"certs/README": ""}), "has no Chart.yaml"),
        ],
        ids=["bomb", "large", "page", "no chart"],
    )
    def test_what_is_no_chart_is_refused(self, repo, server, download, monkeypatch, data, reason):
        monkeypatch.setattr(limits, "CHART_BYTES", 1 << 20)
        server.add_chart(data=data)
        repo.write({"app.yaml": application()})
        assert reason in download().out

    def test_neither_an_index_nor_a_redirect_leads_to_another_host(
        self, repo, server, start_server, download
    ):
        other = start_server()
        server.add_chart(urls=[f"https://localhost:{other.port}/certs.tgz"])
        server.add_chart("moved")
        server.redirects["/moved-1.0.0.tgz"] = f"https://localhost:{other.port}/moved.tgz"
        server.add_chart("plain", urls=[f"{other.url}/plain.tgz"])
        repo.write({f"{name}.yaml": application(name=name) for name in ("certs", "moved", "plain")})
        out = download().out
        assert out.count("it needs localhost, which is not among the allowed hosts") == 2
        assert "plain.tgz is not https, and so can be had only through --mirror" in out
        assert other.requests == []

    def test_a_folder_serves_as_a_mirror_and_cannot_be_left(self, repo, server, tmp_path):
        server.add_chart()
        server.add_chart("thief", urls=["../secret.tgz"])
        (tmp_path / "mirror").mkdir()
        (tmp_path / "secret.tgz").write_bytes(package("thief"))
        for name, data in server.files.items():
            (tmp_path / "mirror" / name[1:]).write_bytes(data)
        repo.write({"a.yaml": application(), "b.yaml": application(name="thief")})
        out = repo.run("download", f"--mirror={CHARTS}=../mirror", "--allow-host=127.0.0.1").out
        assert "2 downloads: 1 downloaded, 1 failed." in out


def test_https_needs_no_mirror_but_a_certificate_that_is_trusted(
    repo, start_server, certificate, without_rendering, monkeypatch, cache
):
    from placement_lint.download.web import _tls

    server = start_server(certificate)
    server.add_chart()
    server.login = "ann:hunter2"
    repo.write({"app.yaml": application(url=server.url.replace("//", "//ann:hunter2@"))})
    refused = repo.run("download", "--allow-host=127.0.0.1")
    assert "certificate verify failed" in refused.out
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    _tls.cache_clear()
    accepted = repo.run("download", "--allow-host=127.0.0.1")
    _tls.cache_clear()
    assert accepted.status == 0
    assert "hunter2" not in refused.out + accepted.out
    assert not any(b"hunter2" in file.read_bytes() for file in cache.rglob("*.*"))
