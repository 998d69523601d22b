"""`--nodes` paths, and pool files written by hand."""

from pathlib import Path

import pytest

from placement_lint.inventory.paths import read_inventory
from placement_lint.inventory.pool_file.format import pool_file_pools
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.pool import HOSTNAME, ZONE
from placement_lint.sources.documents import read_documents
from placement_lint.sources.snapshot import Snapshot

NODE = "apiVersion: v1\nkind: Node\nmetadata: {name: a, labels: {%s: x}}\n"
HEAD = "kind: PlacementLintPools\nversion: 1\n"
POOLS = """\
platform: eks
pools:
  - name: gpu
    size: {min: 0, max: 8}
    zones: [a, b]
    labels: {team: ml, disk: [ssd, hdd], cpus: {greaterThan: 4}}
    taints:
      - dedicated=ml:NoSchedule
    capacity: {cpu: 8, memory: 1Ki}
  - name: metal
    nodes: [m1, {name: m2, cordoned: true, labels: {rack: r2}}]
"""


@pytest.fixture
def read(tmp_path):
    def read(files, path="nodes"):
        (tmp_path / "nodes").mkdir(exist_ok=True)
        for name, text in files.items():
            (tmp_path / "nodes" / name).write_text(text)
        return read_inventory(Snapshot(tmp_path), path)

    return read


def test_a_pool_file_written_by_hand(read):
    gpu, first, second = read({"p.yaml": HEAD + POOLS}).pools
    (taint,) = gpu.taints
    assert (str(taint), *taint.at.span[:2]) == ("dedicated=ml:NoSchedule", "nodes/p.yaml", 10)
    assert (str(gpu), gpu.platform, gpu.min_size, gpu.max_size) == ("pool gpu", "eks", 0, 8)
    assert (gpu.label(ZONE).values, gpu.label("disk").values) == (("a", "b"), ("ssd", "hdd"))
    assert list(map(str, gpu.label("cpus").limits)) == ["cpus>4"]
    assert gpu.label("nvidia.com/gpu.present").optional
    assert gpu.allocatable == {"cpu": 8000, "memory": 1024000}
    assert (str(first), first.label(HOSTNAME).value, first.label("rack")) == ("Node m1", "m1", None)
    assert (second.label("rack").value, second.cordon.span.line) == ("r2", 13)


@pytest.mark.parametrize(
    ("files", "complete"),
    [
        ({"a.yaml": NODE % "disk", "notes.yaml": "not: [about nodes"}, True),
        ({"a.yaml": NODE % "cloud.google.com/gke-nodepool"}, False),
        (
            {"a.yaml": NODE % "disk", "b.yaml": "kind: NodePool\n{{- if .x }}\na: b\n{{- end }}"},
            False,
        ),
        ({"p.yaml": HEAD + POOLS}, True),
        ({"p.yaml": "version: 1\n" + POOLS}, True),
        ({"p.yaml": HEAD + "complete: false\n" + POOLS, "a.yaml": NODE % "disk"}, False),
    ],
)
def test_completeness(read, files, complete):
    assert read(files).complete is complete


def test_a_pool_file_in_a_tree_is_complete_only_if_it_says_so():
    def in_tree(text):
        return pool_file_pools(read_documents(text, "p.yaml").documents[0])

    assert not in_tree(HEAD + POOLS).complete
    assert in_tree(HEAD + "complete: true\n" + POOLS).complete
    assert in_tree("version: 1\n" + POOLS) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ": holds no nodes; expected Node objects"),
        ("kind: Pod", ": holds no nodes"),
        (HEAD + "pools: []", ": holds no nodes"),
        ("kind: Node\n{{ if x }}\na: b", ": holds no nodes; nodes/p.yaml was skipped (template)"),
        (NODE % "a" + "---\na: [", ":5: cannot be read"),
        (HEAD.replace("1", "2") + "new: x", ":2: unknown pool file version 2; this release reads"),
        (HEAD + "pools: [{name: a, taint: []}]", ":3: unknown key 'taint'; did you mean 'taints'?"),
        (HEAD + "pools: [{name: a, taints: [a=b]}]", ":3: 'a=b' is not a taint; write key=value:"),
        (HEAD + "pools: [{name: a, labels: {gpu: true}}]", ":3: pools[0].labels.gpu must be a str"),
        (HEAD + "pools: [{name: a, capacity: {memory: 8GB}}]", ":3: '8GB' is not a quantity"),
        (
            HEAD + "pools: [{name: a, size: {min: 3, max: 1}}]",
            ":3: the pool's max is below its min",
        ),
        (
            HEAD + "pools: [{name: a, size: 2, nodes: [b]}]",
            ":3: a pool that lists its nodes cannot",
        ),
        (HEAD + "pools: [{name: a}, {name: a}]", ":3: there is already a pool named 'a'"),
    ],
)
def test_bad_input_says_why(read, text, message):
    with pytest.raises(PlacementLintError) as raised:
        read({"p.yaml": text}, "nodes/p.yaml")
    assert str(raised.value).startswith("nodes/p.yaml" + message)


def test_a_missing_path(read):
    with pytest.raises(PlacementLintError, match="absent: no such file"):
        read({}, "absent")


def test_the_manuals_example_is_a_pool_file(read):
    manual = (Path(__file__).parents[2] / "docs" / "nodes.md").read_text("utf-8")
    example = manual.partition("```yaml\n")[2].partition("```")[0]
    names = [pool.name for pool in read({"p.yaml": example}).pools]
    assert names == ["general", "gpu", "store-1", "store-2"]
