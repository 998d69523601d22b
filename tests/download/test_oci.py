import base64
import json

import pytest

from tests.charts import application

pytestmark = pytest.mark.usefixtures("helm")
REGISTRY = "registry.example.com"


def test_by_range_and_by_digest_with_the_users_login(repo, server, download, tmp_path, monkeypatch):
    digest, _ = server.push_chart()
    server.push_chart(version="1.4.0")
    server.login = "ann:hunter2"
    logins = {f"127.0.0.1:{server.port}": {"auth": base64.b64encode(b"ann:hunter2").decode()}}
    (tmp_path / "logins.json").write_text(json.dumps({"auths": logins}))
    monkeypatch.setenv("HELM_REGISTRY_CONFIG", str(tmp_path / "logins.json"))
    flux = f"""
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: {{name: certs}}
        spec: {{url: 'oci://{REGISTRY}/certs', ref: {{digest: '{digest}'}}}}
        ---
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {{name: certs}}
        spec: {{chartRef: {{kind: OCIRepository, name: certs}}}}
        """
    repo.write({"argo.yaml": application(version="^1", url=REGISTRY), "flux.yaml": flux})
    assert download().out.splitlines()[:2] == [
        f"downloaded  oci://{REGISTRY}/certs ^1 -> 1.4.0",
        f"downloaded  oci://{REGISTRY}/certs {digest} -> 1.0.0",
    ]


def test_a_dropped_connection_is_tried_again(repo, server):
    _, blob = server.push_chart()
    server.drops[blob] = 1
    repo.write({"app.yaml": application(url=REGISTRY)})
    mirror = f"--mirror=oci://{REGISTRY}=oci://127.0.0.1:{server.port}"
    assert repo.run("download", mirror, "--allow-host=127.0.0.1").status == 0
    assert server.requests.count(blob) == 2


def test_a_wrong_digest_is_refused(repo, server, download):
    _, blob = server.push_chart()
    server.files[blob] = server.files[blob][::-1]
    repo.write({"app.yaml": application(url=REGISTRY)})
    outcome = download()
    assert outcome.status == 2
    assert "mismatch" in outcome.out


def test_a_registry_cannot_send_helm_to_another_host(repo, server, start_server, download):
    """Go spares `localhost` any proxy, but only in lower case."""
    storage, (_, blob) = start_server(), server.push_chart()
    storage.files["/blob"] = server.files[blob]
    server.redirects[blob] = f"http://LOCALHOST:{storage.port}/blob"
    repo.write({"app.yaml": application(url=REGISTRY)})
    assert "it needs localhost, which is not among the allowed hosts" in download().out
    assert storage.requests == []
    assert download("--allow-host=localhost").status == 0
    assert "download-hosts: 127.0.0.1 localhost\n" in download("--dry-run").out
