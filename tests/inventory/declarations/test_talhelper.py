"""talhelper's config, with the patches that it names."""

import pytest

CONFIG = """\
clusterName: home
nodes:
  - {hostname: one, ipAddress: 10.0.0.1, installDisk: /dev/sda, controlPlane: true}
  - hostname: two
    ipAddress: 10.0.0.2
    nodeLabels: {disk: ssd}
    patches: ["machine: {nodeTaints: {edge: 'true:NoSchedule'}}"]
  - {hostname: three, ipAddress: 10.0.0.3}
worker:
  nodeLabels: {rack: a}
controlPlane:
  patches: ["@./patches/cluster.yaml"]
"""


def nodes(repo, patch=None):
    repo.write({"talos/talconfig.yaml": CONFIG})
    repo.write({"talos/patches/cluster.yaml": patch} if patch else {})
    (cluster,) = repo.run("nodes", ".", "--format", "json").json["clusters"]
    return {pool["name"]: pool for pool in cluster["pools"]}


def keys(pool):
    return [taint["key"] for taint in pool["taints"]]


def test_a_nodes_own_labels_replace_those_of_its_role(repo):
    found = nodes(repo)

    assert {"disk", "rack"} & found["two"]["labels"].keys() == {"disk"}
    assert {"disk", "rack"} & found["three"]["labels"].keys() == {"rack"}
    assert found["three"]["labels"]["kubernetes.io/hostname"] == "three"
    assert (keys(found["two"]), keys(found["three"])) == (["edge"], [])


@pytest.mark.parametrize(
    ("patch", "taints", "unknown"),
    [
        ("cluster: {proxy: {disabled: true}}", ["node-role.kubernetes.io/control-plane"], False),
        ("cluster: {allowSchedulingOnControlPlanes: true}", [], False),
        ("- {op: add, path: /cluster/allowSchedulingOnControlPlanes, value: true}", [], True),
        (None, [], True),
    ],
)
def test_a_patch_in_a_file_decides_the_control_planes_taint(repo, patch, taints, unknown):
    one = nodes(repo, patch)["one"]

    assert (keys(one), one["unknown_taints"]) == (taints, unknown)


def test_a_patch_that_it_includes_is_no_pool_of_its_own(repo):
    found = nodes(repo, "machine: {nodeLabels: {gpu: intel}}")

    assert sorted(found) == ["one", "three", "two"]
    assert found["one"]["labels"]["gpu"] == "intel"


def test_a_patch_outside_the_repository_is_not_read(repo):
    (repo.path.parent / "outside.yaml").write_text("machine: {nodeLabels: {secret: value}}")
    repo.write({"talconfig.yaml": CONFIG.replace("./patches/cluster", "../outside")})
    outcome = repo.run("nodes", ".")

    assert "Talos machine one" in outcome.out and "secret" not in outcome.out
