"""A GPU that the device plugin shares is not counted."""

import pytest

from tests.manifests import deployment

POOLS = """
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: c, region: eu-west-1}
managedNodeGroups: [{name: gpu, instanceType: %s, labels: {%s}}]
"""
SLICES = "sharing:\n  timeSlicing:\n    resources: [{name: nvidia.com/gpu, replicas: 4}]\n"
COMMENTED = "".join(f"# {line}\n" for line in SLICES.splitlines())
TWO = [{"name": "c", "image": "x", "resources": {"limits": {"nvidia.com/gpu": 2}}}]


@pytest.mark.parametrize(
    ("machine", "label", "config", "gap"),
    [
        ("g5.xlarge", "", SLICES, "plugin.yaml"),
        ("g5.xlarge", "nvidia.com/device-plugin.config: a10", "", "pools.yaml"),
        ("g5.xlarge", "", COMMENTED, None),
        ("m5.xlarge", "", SLICES, None),
    ],
)
def test_two_gpus_on_a_machine_with_fewer(repo, machine, label, config, gap):
    files = {"pools.yaml": POOLS % (machine, label), "plugin.yaml": config}
    repo.write(files | {"web.yaml": deployment(containers=TWO)})
    report = repo.run("check", "--complete-inventory", "--format=json").json
    assert [found["rule"] for found in report["findings"]] == ([] if gap else ["no-eligible-node"])
    assert [one["path"] for one in report["coverage"]["gaps"]] == ([gap] if gap else [])
