import shutil
import socket

import pytest

from tests.charts import CHARTS, application, cached_chart

pytestmark = pytest.mark.usefixtures("cache")


@pytest.fixture(autouse=True)
def _offline(monkeypatch, tmp_path):
    """With only git on PATH, nothing is rendered or pulled."""
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(socket.socket, "connect", None)
    monkeypatch.setattr(socket, "getaddrinfo", None)


def test_a_dry_run_lists_what_each_deployer_names_and_the_hosts(repo, cache):
    repo.write(
        {
            "argo.yaml": application(),
            "flux.yaml": """
                apiVersion: source.toolkit.fluxcd.io/v1
                kind: HelmRepository
                metadata: {name: ours}
                spec: {type: oci, url: 'oci://registry.example.com/charts'}
                ---
                apiVersion: helm.toolkit.fluxcd.io/v2
                kind: HelmRelease
                metadata: {name: a}
                spec: {chart: {spec: {chart: a, sourceRef: {kind: HelmRepository, name: ours}}}}
                ---
                apiVersion: helm.toolkit.fluxcd.io/v2
                kind: HelmRelease
                metadata: {name: b}
                spec: {chart: {spec: {chart: b, sourceRef: {kind: HelmRepository, name: gone}}}}
                """,
            "helmfile.yaml": f"""
                repositories: [{{name: ours, url: '{CHARTS}'}}]
                releases: [{{name: c, chart: ours/c, version: ~2}}]
                """,
            "chart/Chart.yaml": f"""
                name: outer
                dependencies: [{{name: d, version: ^3, repository: '{CHARTS}'}}]
                """,
            "chart/Chart.lock": f"""
                dependencies: [{{name: d, version: 3.1.0, repository: '{CHARTS}'}}]
                """,
            "base/kustomization.yaml": """
                resources:
                  - git@git.example.com:team/e//deploy?ref=v5
                  - https://files.example.com/f.yaml?token=hunter2
                """,
        }
    )
    outcome = repo.run("download", "--dry-run")
    assert outcome.out.splitlines()[:11] == [
        f"would get   c ~2 from {CHARTS}",
        f"would get   certs 1.0.0 from {CHARTS}",
        f"would get   d 3.1.0 from {CHARTS}",
        "would get   git@git.example.com:team/e v5",
        "would get   https://files.example.com/f.yaml",
        "would get   oci://registry.example.com/charts/a",
        "skipped     flux.yaml:14: remote chart b, whose source is not known",
        "",
        "6 downloads: 6 to get.",
        "",
        "download-hosts: charts.example.com files.example.com git.example.com registry.example.com",
    ]
    assert outcome.status == 0
    assert not (cache / "downloads").exists()


def test_terraform_names_charts_itself_and_through_its_manifests(repo):
    main = f"""
        resource "helm_release" "a" {{
          name       = "a"
          repository = "{CHARTS}"
          chart      = "a"
        }}
        resource "kubectl_manifest" "b" {{
          yaml_body = templatefile("b.tftpl", {{ name = "b" }})
        }}
        """
    repo.write({"main.tf": main, "b.tftpl": application(name="NAME").replace("NAME", "${name}")})
    assert repo.run("download", "--dry-run").out.splitlines()[:2] == [
        f"would get   a from {CHARTS}",
        f"would get   b 1.0.0 from {CHARTS}",
    ]


def test_since_adds_what_the_earlier_revision_names_and_prune_keeps_it(repo):
    for version in ("0.9.0", "1.0.0", "1.1.0"):
        cached_chart(version=version)
    repo.commit({"app.yaml": application()}).write({"app.yaml": application(version="1.1.0")})
    assert "would prune certs 1.0.0" in repo.run("download", "--prune", "--dry-run").out
    assert repo.run("download", "--prune", "--since=HEAD").out.splitlines()[:3] == [
        f"present     certs 1.0.0 from {CHARTS}",
        f"present     certs 1.1.0 from {CHARTS}",
        f"pruned      certs 0.9.0 from {CHARTS}",
    ]
    assert "0.9.0" not in repo.run("download", "--prune").out


def test_nothing_is_pruned_after_a_failure(repo, cache):
    cached_chart(name="other")
    repo.write({"app.yaml": application()})
    outcome = repo.run("download", "--prune", "--allow-host=127.0.0.1")
    assert outcome.status == 2
    assert "it needs charts.example.com" in outcome.out
    assert "Nothing was pruned" in outcome.out
    assert len(list(cache.glob("downloads/*.zip"))) == 1


def test_the_flag_chooses_the_cache_before_the_variable(repo, cache):
    cached_chart()
    repo.write({"app.yaml": application()})
    assert "would get" in repo.run("download", "--dry-run", "--cache-dir=elsewhere").out
    cache.rename("elsewhere")
    assert "present" in repo.run("download", "--dry-run", "--cache-dir=elsewhere").out
