"""The script that rewrites the tables, on a few lines in the shape of each source."""

import pytest

from placement_lint.inventory.machines import tables
from tests.manifests import deployment, node
from tools import instance_types

PAGE = """\
## x1 Family
### `x1.large`
 | Label | Value |
 |karpenter.k8s.aws/instance-cpu|2|
 |karpenter.k8s.aws/instance-family|x1|
 |karpenter.k8s.aws/instance-gpu-name|t4|
 |karpenter.k8s.aws/instance-memory|4096|
 |kubernetes.io/arch|arm64|
 |node.kubernetes.io/instance-type|x1.large|
 |cpu|1930m|
 |nvidia.com/gpu|1|
 |pods|29|
"""
SIZE = """\
\t"Standard_E8-2s_v5": {
\t\tInstanceType: "Standard_E8-2s_v5",
\t\tVCPU:         8,
\t\tMemoryMb:     65536,
\t\tGPU:          0,
\t\tArchitecture: "amd64",
\t},
"""


@pytest.mark.parametrize(
    ("read", "source", "rows"),
    [
        (instance_types.ec2, PAGE, ["x1.large,2,4096,arm64,29,1,,,,t4"]),
        (instance_types.azure, SIZE, ["Standard_E8-2s_v5,2,65536,amd64,,"]),
        (
            instance_types.gce,
            "NAME;CPUS;MEMORY_GB\nt2a-standard-1;1;4.00\na2-highgpu-2g;24;170\nn1-standard-1;1;3.75",
            [
                "a2-highgpu-2g,24,174080,amd64,2",
                "n1-standard-1,1,3840,amd64,?",
                "t2a-standard-1,1,4096,arm64,",
            ],
        ),
    ],
)
def test_each_source_becomes_rows(tmp_path, read, source, rows):
    instance_types.write(read(source), tmp_path / "table.csv")

    assert (tmp_path / "table.csv").read_text("utf-8").splitlines()[1:] == rows


def test_a_source_in_another_shape_leaves_the_table_alone(tmp_path):
    (table := tmp_path / "table.csv").write_text("kept", "utf-8")

    with pytest.raises(SystemExit, match="found no instance types"):
        instance_types.write(instance_types.ec2("<html>"), table)
    assert table.read_text("utf-8") == "kept"


def test_nodes_that_say_their_capacity_load_no_table(repo, monkeypatch):
    monkeypatch.setattr(tables, "_table", None)
    typed = node("a", **{"node.kubernetes.io/instance-type": "z9.seen-nowhere-else"})

    assert repo.write({"nodes.yaml": typed, "app.yaml": deployment()}).found() == []
