"""Rendering stays offline, inert, inside the repository and within its limits."""

import os
import socket
import tempfile

import pytest

from placement_lint.model.errors import PlacementLintError
from placement_lint.sources import limits

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses links, pipes and shell scripts")


@pytest.fixture
def url():
    """The address of a listener of our own, which nothing may call."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}/x"
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """An empty folder that is all of PATH."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def stand_in(programs):
    def install(script):
        (programs / "kustomize").write_text(f"#!/bin/sh\nPATH={os.defpath}\n{script}\n")
        (programs / "kustomize").chmod(0o755)

    return install


def faults(repo):
    return [(fault.at.span[:2], fault.reason) for fault in repo.result.unreadable]


@pytest.mark.parametrize(
    "setting",
    [
        "bases: ['URL']",
        "Components: ['URL']",
        "crds: ['URL']",
        "openapi: {path: 'URL'}",
        "patches: [{Path: 'URL'}]",
        "patchesStrategicMerge: ['URL']",
        "replacements: [{path: 'URL'}]",
        "configMapGenerator: [{name: a, files: ['key=URL']}]",
        "transformers: ['{apiVersion: builtin, kind: PatchTransformer, path: \"URL\"}']",
    ],
)
def test_nothing_remote_is_fetched(repo, kustomize, url, setting):
    repo.base()
    repo.render(
        {
            "middle/kustomization.yaml": f"resources: [../base]\n{setting.replace('URL', url)}",
            "prod/kustomization.yaml": "resources: [../middle]",
        }
    )
    reason = repo.skipped["middle/kustomization.yaml"]
    assert reason in (f"remote base {url}", f"remote file {url}")
    assert (len(repo.skipped), repo.labels) == (1, ["prod"])


def test_values_schema_is_not_fetched(repo, helm, url):
    repo.chart()
    repo.render({"chart/values.schema.json": f'{{"$ref": "{url}"}}'})
    assert repo.labels == ["chart"]


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("helmCharts: [{name: a}]", "missing chart charts/a"),
        ("generators: [plugin.yaml]", "plugin Vault in plugin.yaml"),
        ("resources: [pipe]", "missing file pipe"),
    ],
)
def test_refused_before_building(repo, setting, reason):
    os.mkfifo(repo.folder / "pipe")
    plugin = "apiVersion: example.com/v1\nkind: Vault"
    repo.render({"kustomization.yaml": setting, "plugin.yaml": plugin})
    assert repo.skipped == {"kustomization.yaml": reason}


def test_cycle(repo):
    repo.render(
        {"a/kustomization.yaml": "resources: [../b]", "b/kustomization.yaml": "resources:\n- ../a"}
    )
    assert faults(repo) == [
        (("b/kustomization.yaml", 2), "it includes a, which in turn includes it")
    ]


def test_paths_out_of_the_repository(repo):
    repo.base("../outside")
    repo.chart()
    (repo.folder / "chart/files").symlink_to(repo.folder.parent / "outside")
    repo.render({"app/kustomization.yaml": "resources:\n- ../../outside"})
    assert faults(repo) == [
        (("app/kustomization.yaml", 2), "../../outside leads out of the repository"),
        (("chart/Chart.yaml", 1), "files leads out of the repository"),
    ]


def test_link_loop_in_a_chart(repo):
    repo.chart()
    (repo.folder / "chart/loop").symlink_to(".")
    repo.render()
    assert repo.skipped == {"chart/Chart.yaml": "chart has a link that loops, or too many files"}


def test_nothing_is_written_or_left(repo, kustomize, helm, tmp_path, monkeypatch):
    repo.base()
    repo.chart(name="'-web'")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before = sorted(tmp_path.rglob("*"))
    repo.render()
    assert repo.labels == ["base", "chart"]
    assert sorted(tmp_path.rglob("*")) == before


def test_missing_programs(repo, programs):
    repo.base()
    repo.chart()
    result = repo.render()
    assert repo.skipped == {
        "base/kustomization.yaml": "kustomize is not installed",
        "chart/Chart.yaml": "helm is not installed",
    }
    assert repo.standing == ["base/web.yaml", "chart/values.yaml"]
    assert result.notices[1] == (
        "With kustomize or kubectl on PATH, "
        "1 kustomization would be checked with all patches applied."
    )
    with pytest.raises(PlacementLintError, match="always needs kustomize or kubectl on PATH"):
        repo.render(mode="always")


def test_kubectl_serves_for_kustomize(repo, where, kubectl, programs):
    (programs / "kubectl").symlink_to(kubectl)
    repo.base()
    repo.render()
    assert where(repo.pod()["nodeSelector"]) == "base/web.yaml:9"


def test_environment_is_withheld(repo, stand_in, monkeypatch):
    monkeypatch.setenv("GIT_DIR", "mine")
    monkeypatch.setenv("KUBECONFIG", "mine")
    stand_in('echo "Error: $GIT_DIR,${KUBECONFIG##*/}" >&2; exit 1')
    repo.base()
    repo.render()
    assert repo.skipped == {"base/kustomization.yaml": "kustomize failed (,none)"}


@pytest.mark.parametrize(
    ("script", "limit", "value", "reason"),
    [
        ("sleep 30", "RENDER_SECONDS", 0.2, "kustomize took more than 0.2 seconds to render it"),
        ("yes", "FILE_BYTES", 1 << 20, "it renders to more than 1 MiB"),
    ],
)
def test_limits(repo, stand_in, monkeypatch, script, limit, value, reason):
    monkeypatch.setattr(limits, limit, value)
    stand_in(script)
    repo.base()
    repo.render()
    assert faults(repo) == [(("base/kustomization.yaml", 1), reason)]


def test_interrupt_leaves_no_child(repo, stand_in, tmp_path):
    started = tmp_path / "started"
    os.mkfifo(started)
    stand_in(f"echo $$ > {started}; exec sleep 30")
    repo.base()
    children = []

    def interrupt(stage, done, total):
        children.append(int(started.read_text()))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        repo.render(progress=interrupt)
    with pytest.raises(ProcessLookupError):
        os.kill(children[0], 0)
