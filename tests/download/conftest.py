import os
import shutil
import subprocess

import pytest

from placement_lint.download import limits
from tests.download.servers import Server


@pytest.fixture(autouse=True)
def _nothing_of_the_users(tmp_path, monkeypatch, cache):
    for name in os.environ:
        if name.lower().endswith("_proxy") or name.startswith(("HELM_", "XDG_", "DOCKER_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(limits, "PAUSES", (0, 0))


@pytest.fixture
def start_server(tmp_path):
    started = []

    def start(certificate=None):
        started.append(Server(tmp_path / "served", certificate))
        return started[-1]

    yield start
    for server in started:
        server.close()


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def download(repo, server):
    """Runs the command, with `server` as the mirror of all the hosts that the tests name."""
    mirrors = {
        "https://charts.example.com": server.url,
        "https://files.example.com": server.url,
        "https://git.example.com/team": f"{server.url}/git",
        "oci://registry.example.com": server.url,
    }
    flags = [f"--mirror={start}={to}" for start, to in mirrors.items()]
    return lambda *more: repo.run("download", "--allow-host=127.0.0.1", *flags, *more)


@pytest.fixture
def helm():
    return shutil.which("helm") or pytest.skip("helm is not on PATH")


@pytest.fixture
def without_rendering(tmp_path, monkeypatch):
    """Leaves only git on PATH, which spares the tests of a transfer the time to render."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """With its key, for 127.0.0.1."""
    openssl = shutil.which("openssl") or pytest.skip("openssl is not on PATH")
    file = tmp_path_factory.mktemp("tls") / "server.pem"
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", file]
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    made = subprocess.run([openssl, "req", "-x509", *key, *names], check=True, capture_output=True)
    file.write_bytes(file.read_bytes() + made.stdout)
    return file
