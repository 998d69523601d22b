"""A cache never changes a result, and a bad one does no harm."""

import json
import os
import random
import shutil
import stat

import pytest

from placement_lint.cache import results
from placement_lint.commands import stored
from placement_lint.engine import reading
from placement_lint.render.runner import Runner
from tests.manifests import BLANKET, ON_GPU, deployment, node_pool

pytestmark = pytest.mark.skipif(
    not (shutil.which("kustomize") and shutil.which("helm")), reason="needs kustomize and helm"
)

TEMPLATE = deployment("chart", nodeSelector={"pool": "POOL"}).replace("POOL", "{{ .Values.pool }}")
TREE = {
    "pool.yaml": node_pool("gpu"),
    "plain.yaml": BLANKET,
    "notes.md": "Notes\n",
    "base/web.yaml": ON_GPU,
    "base/kustomization.yaml": "resources: [web.yaml]\n",
    "prod/kustomization.yaml": "resources: [../base]\nnamePrefix: prod-\n",
    "dev/kustomization.yaml": "resources: [../base, extra.yaml]\n",
    "chart/Chart.yaml": "apiVersion: v2\nname: chart\nversion: 1.0.0\n",
    "chart/values.yaml": "pool: gpu\n",
    "chart/templates/web.yaml": TEMPLATE,
}
RUNS = [[], ["--since=HEAD"], ["--context=.", "base/web.yaml"]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PLACEMENT_LINT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(stored, "FEWEST_FILES", 0)
    return tmp_path / "cache/results"


def report(repo, *flags):
    outcome = repo.run("check", "--min-severity=note", "--format=json", *flags)
    return outcome.status, outcome.out, outcome.err


def respell(repo, chance):
    """The file keeps its size and its time stamp."""
    file = repo.path / chance.choice(["base/web.yaml", "chart/values.yaml", "pool.yaml"])
    before, text = file.stat(), file.read_text()
    file.write_text(text.replace("gpu", "cpu") if "gpu" in text else text.replace("cpu", "gpu"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def toggling(name, text):
    def toggle(repo, chance):
        file = repo.path / name
        file.unlink() if file.exists() else repo.write({name: text})

    return toggle


def rename(repo, chance):
    (file,) = repo.path.glob("plain*.yaml")
    file.rename(f"plain-{chance.randrange(99)}.yaml")


def switch(repo, chance):
    repo.commit().git(
        "switch", "other" if "main" in repo.git("branch", "--show-current") else "main"
    )


EDITS = [
    respell,
    respell,
    rename,
    switch,
    lambda repo, chance: repo.write({"notes.md": f"{chance.random()}\n"}),
    toggling("dev/extra.yaml", deployment("extra", nodeSelector={"pool": "none"})),
    toggling("prod/kustomization.yml", "resources: []\n"),
    toggling("chart/templates/more.yaml", TEMPLATE.replace("chart", "more")),
    toggling(".placement-lint.yaml", "rules: {empty-key-exists: error}\nexclude: [dev/**]\n"),
    toggling(".gitignore", "plain*\n"),
]


@pytest.mark.parametrize("seed", range(len(RUNS)))
def test_warm_runs_equal_those_without_a_cache(repo, seed):
    chance, flags, seen = random.Random(seed), RUNS[seed], set()
    repo.commit(TREE).git("branch", "other")
    report(repo, *flags)
    for edit in chance.sample(EDITS, len(EDITS)):
        edit(repo, chance)
        cold = report(repo, *flags, "--no-cache")
        assert [report(repo, *flags), report(repo, *flags)] == [cold, cold]
        seen.add(cold)
    assert len(seen) > 2


@pytest.mark.parametrize("name", ["text", "sarif", "markdown", "github", "junit"])
def test_an_unchanged_tree_is_not_read_again(repo, monkeypatch, name):
    unquoted = deployment("b", nodeSelector={"ssd": True})
    first = repo.write({"a.yaml": BLANKET, "b.yaml": unquoted}).run("check", "--format", name)
    monkeypatch.delattr(reading, "load")
    assert repo.run("check", "--format", name) == first
    assert first.status == 1


def test_nor_is_it_for_a_commit_that_changes_nothing_which_is_read(repo, monkeypatch):
    repo.commit({**TREE, "README.md": "Shop\n"}).write({"plain.yaml": f"# Edited\n{BLANKET}"})
    assert repo.found("--since=HEAD") == []
    repo.commit().write({"notes.md": "More\n", "README.md": "The shop\n"})
    monkeypatch.delattr(reading, "load")
    assert repo.run("check", "--since=HEAD").out.startswith("No workload moves")


@pytest.mark.parametrize("flags", [[], ["--since=HEAD"]])
def test_only_the_root_that_changed_is_built_again(repo, monkeypatch, flags):
    report(repo.commit(TREE))
    built, run = [], Runner._output
    monkeypatch.setattr(Runner, "_output", lambda *given: built.append(given[1]) or run(*given))
    report(
        repo.write({"prod/kustomization.yaml": "resources: [../base]\nnamePrefix: p-\n"}), *flags
    )
    assert [any("prod" in name for name in one.files) for one in built] == [True]


def test_another_version_of_a_program_builds_again(repo, monkeypatch, tmp_path):
    shim, real = tmp_path / "bin/kustomize", shutil.which("kustomize")
    repo.write({**TREE, "../bin/now": "1"})
    asking = f"now=$(cat {shim.parent}/now)\n[ $1 = version ] && exec echo $now\n"
    shim.write_text(f'#!/bin/sh\n{asking}[ $now = 1 ] && exec {real} "$@"\nexit 1\n')
    shim.chmod(0o755)
    monkeypatch.setenv("PATH", f"{shim.parent}{os.pathsep}{os.environ['PATH']}")
    assert "failed-build" not in report(repo)[1]
    assert "failed-build" in report(repo.write({"../bin/now": "2"}))[1]


def test_a_shim_is_asked_for_its_version_once_in_a_run(repo, monkeypatch, tmp_path):
    shim, real = tmp_path / "bin/kustomize", shutil.which("kustomize")
    script = f'#!/bin/sh\necho $1 >> {shim.parent}/starts\nexec {real} "$@"\n'
    repo.write({**TREE, "../bin/kustomize": script})
    shim.chmod(0o755)
    monkeypatch.setenv("PATH", f"{shim.parent}{os.pathsep}{os.environ['PATH']}")
    report(repo)
    assert (shim.parent / "starts").read_text().split().count("version") == 1


def test_results_are_private_json(repo, folder):
    report(repo.write(TREE))
    files = [file for file in folder.iterdir() if file.name != ".gitignore"]
    assert {stat.S_IMODE(path.stat().st_mode) for path in (folder, *files)} == {0o700, 0o600}
    assert all(json.loads(line) for file in files for line in file.read_bytes().split(b"\n")[1:])


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data.replace(b"gpu", b"cpu")]
)
def test_a_damaged_entry_is_a_miss(repo, folder, damage):
    first = report(repo.write(TREE))
    for file in folder.iterdir():
        file.write_bytes(damage(file.read_bytes()))
    assert report(repo) == first


def test_a_cache_that_cannot_be_written_or_is_anothers_does_no_harm(repo, folder, monkeypatch):
    cold = report(repo.write({**TREE, "../file": ""}), "--no-cache")
    assert not folder.exists()
    assert report(repo, "--cache-dir=../file") == cold
    monkeypatch.setattr(os, "geteuid", lambda: folder.stat().st_uid + 1)
    assert report(repo) == cold
    assert [file.name for file in folder.iterdir()] == [".gitignore"]


def test_the_results_that_were_used_longest_ago_go_first(folder, monkeypatch):
    monkeypatch.setattr(results, "LIMIT_BYTES", 3 * 4096)
    store = results.Results(folder.parent)
    for age, key in enumerate("abcd"):
        store.put(key, b"1")
        os.utime(folder / key, (age, age))
    store.get("a")
    store.trim()
    assert [key for key in "abcd" if store.get(key)] == ["a", "c", "d"]


def change(repo, name, old, new):
    text = (repo.path / name).read_text()
    assert old in text
    repo.write({name: text.replace(old, new)})


HEALTHY = deployment(
    "web",
    nodeSelector={"pool": "gpu"},
    tolerations=[{"key": "dedicated", "value": "gpu", "effect": "NoSchedule"}],
)
TAGGED = "resources: [../base]\nimages:\n  - name: app\n    newTag: v1\n"
QUIET = {**TREE, "base/web.yaml": HEALTHY, "prod/kustomization.yaml": TAGGED}


@pytest.mark.parametrize("flags", RUNS)
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("base/web.yaml", "app:1", "app:2"),
        ("base/web.yaml", "apiVersion", "# Owned by the web team\napiVersion"),
        ("prod/kustomization.yaml", "v1", "v2"),
    ],
)
def test_a_result_outlasts_an_edit_to_what_it_never_read(repo, monkeypatch, flags, name, old, new):
    flags = [*flags, "--min-severity=warning"]  # The manifest has notes, whose lines are shown.
    report(repo.commit(QUIET), *flags)
    change(repo, name, old, new)
    cold = report(repo, *flags, "--no-cache")
    monkeypatch.delattr(reading, "load")
    assert report(repo, *flags) == cold


def test_a_finding_moves_with_its_line(repo):
    (before,) = repo.write({"a.yaml": BLANKET}).findings()
    (after,) = repo.write({"a.yaml": f"# Moved\n{BLANKET}"}).findings()
    assert after["line"] == before["line"] + 1


RELEASE = """\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web}
spec:
  chart: {spec: {chart: web, sourceRef: {kind: HelmRepository, name: charts}}}
  values:
    image: web:1
    nodeSelector: {pool: gpu}
"""


@pytest.mark.parametrize("flags", [[], ["--since=HEAD"], ["--since=HEAD", "--fail-on-gaps"]])
@pytest.mark.parametrize(
    ("old", "new"), [("web:1", "web:2"), ("spec:\n", "# Moved\nspec:\n"), ("gpu}", "gpu} # Why")]
)
def test_a_gap_follows_the_edits_of_its_file(repo, flags, old, new):
    assert "remote-chart" in report(repo.commit({"web.yaml": RELEASE}), *flags)[1]
    change(repo, "web.yaml", old, new)
    assert report(repo, *flags) == report(repo, *flags, "--no-cache")


def test_a_value_that_only_kustomize_reads_counts_by_what_it_prints(repo):
    copied = (
        "resources: [../base, pool.yaml]\nreplacements:\n"
        "  - source: {kind: ConfigMap, fieldPath: data.pool}\n"
        "    targets:\n      - select: {kind: Deployment}\n"
        "        fieldPaths: [spec.template.spec.nodeSelector.pool]\n"
    )
    pool = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: pool}\ndata: {pool: gpu}\n"
    first = report(repo.write({**QUIET, "prod/kustomization.yaml": copied, "prod/pool.yaml": pool}))
    change(repo, "prod/pool.yaml", "pool: gpu", "pool: cpu")
    assert first != report(repo) == report(repo, "--no-cache")


def test_an_edit_to_one_of_two_equal_checkouts_is_seen(repo):
    patch = "- {op: add, path: /spec/template/spec/nodeSelector, value: {pool: gpu}}\n"
    patching = "resources: [web.yaml]\npatches: [{path: patch.yaml, target: {kind: Deployment}}]\n"
    for name in ("prod", "staging"):
        files = {"web.yaml": HEALTHY, "patch.yaml": patch, "kustomization.yaml": patching}
        repo.write({f"{name}/{file}": text for file, text in files.items()}).git("init", name)
    flags = ["--min-severity=warning", "--complete-inventory"]
    first = report(repo.write({"pool.yaml": node_pool("gpu")}), *flags)
    change(repo, "staging/patch.yaml", "gpu", "cpu")
    assert first != report(repo, *flags) == report(repo, *flags, "--no-cache")


def test_an_edit_that_breaks_a_build_is_seen(repo):
    assert "failed-build" not in report(repo.write(QUIET))[1]
    change(repo, "prod/kustomization.yaml", "newTag", "newtags")
    assert "failed-build" in report(repo)[1]


def retype(line, chance):
    key, colon, _ = line.partition(": ")
    retyped = key + colon + chance.choice(["x", "7", "null", "[]", "a b", "gpu"]) * bool(colon)
    return chance.choice([retyped, retyped, "", f"{line}\n{line}", f"# A comment\n{line}"])


@pytest.mark.parametrize("seed", range(len(RUNS)))
def test_warm_runs_equal_those_without_a_cache_after_edits_of_any_line(repo, seed):
    chance, flags = random.Random(seed), RUNS[seed]
    report(repo.commit(QUIET), *flags)
    for _ in range(8):
        name = chance.choice(["base/web.yaml", "prod/kustomization.yaml", "pool.yaml"])
        lines = QUIET[name].split("\n")
        number = chance.randrange(len(lines))
        lines[number] = retype(lines[number], chance)
        repo.write({name: "\n".join(lines)})
        assert report(repo, *flags) == report(repo, *flags, "--no-cache")


@pytest.mark.parametrize(
    ("name", "deployer"),
    [
        ("up.sh", "helm install web theirs/web -f web.yaml\n"),
        ("helmfile.yaml", "releases: [{name: web, chart: oci://a/web, values: [web.yaml]}]\n"),
        ("fleet.yaml", "helm: {chart: oci://a/web, valuesFiles: [web.yaml]}\n"),
    ],
)
def test_a_result_outlasts_a_new_image_in_a_values_file(repo, monkeypatch, name, deployer):
    flag = "--min-severity=warning"
    report(repo.write({name: deployer, "web.yaml": "image: web:1\nnodeSelector: {a: b}\n"}), flag)
    change(repo, "web.yaml", "web:1", "web:2")
    cold = report(repo, flag, "--no-cache")
    monkeypatch.delattr(reading, "load")
    assert report(repo, flag) == cold
