"""Each kind of declaration: its taint with file and line, its labels, size and cluster."""

import pkgutil
from importlib import import_module
from pathlib import Path

import pytest

from placement_lint.inventory import declarations
from placement_lint.inventory.declarations import (
    KINDS,
    WORDS,
    declares_nodes,
    pools_in,
    registry,
    taint_blocks,
)
from placement_lint.model.pool import ARCH, CONTROL_PLANE, HOSTNAME, OS, ZONE, PodFilter
from placement_lint.sources.documents import read_documents
from placement_lint.sources.relevance import Vocabulary

KINDS_OF_POOL = {
    # sample: (line of its taint, size, cluster, platform)
    "node": (6, (1, 1), "", ""),
    "karpenter": (10, (0, None), "", "eks"),
    "provisioner": (7, (0, None), "", ""),
    "machine-set": (12, (2, 2), "prod", "openshift"),
    "eksctl": (10, (2, 2), "prod", "eks"),
    "kops": (11, (1, 4), "prod", ""),
    "cluster-api": (21, (3, 3), "prod", ""),
    "cluster-api-eks": (6, (0, None), "", "eks"),
    "cluster-api-aks": (7, (0, None), "", "aks"),
    "config-connector": (11, (2, 6), "prod", "gke"),
    "talos": (6, (0, None), "prod", ""),
    "kind": (11, (1, 1), "kind", ""),
    "ack": (7, (0, None), "prod", "eks"),
    "crossplane": (8, (1, 2), "", "eks"),
}


def sample(name):
    return (Path(__file__).parent / "samples" / f"{name}.yaml").read_text()


NODE = sample("node")
KARPENTER = sample("karpenter")
MACHINE_SET = sample("machine-set")
EKSCTL = sample("eksctl")
KOPS = sample("kops")
CLUSTER_API = sample("cluster-api")
GKE = sample("config-connector")
KIND = sample("kind")
AUTOSCALER = """\
apiVersion: autoscaling.openshift.io/v1beta1
kind: MachineAutoscaler
metadata: {name: scaler}
spec: {minReplicas: 0, maxReplicas: %d, scaleTargetRef: {kind: MachineSet, name: ml}}
"""


def manifest(api, kind, body):
    return f"apiVersion: {api}\nkind: {kind}\nmetadata: {{name: ml}}\n{body}"


def documents(text, path="pools.yaml"):
    return read_documents(text, path, Vocabulary(WORDS, KINDS)).documents


def pools(text):
    return pools_in(documents(text))


def taints(pool):
    return [(str(taint), taint.at.span.line, taint.added_by) for taint in pool.taints]


@pytest.mark.parametrize("name", KINDS_OF_POOL)
def test_each_kind_of_pool(name):
    line, size, cluster, platform = KINDS_OF_POOL[name]
    pool = pools(sample(name))[0]
    assert taints(pool) == [("dedicated=ml:NoSchedule", line, "")]
    assert pool.taints[0].at.span.path == "pools.yaml"
    assert not pool.unknown_taints
    assert pool.label("team").value == "ml"
    assert pool.label(HOSTNAME).values == (("ml",) if pool.is_node else None)
    assert pool.label("not-on-the-node") is pool.label(CONTROL_PLANE) is None
    assert ((pool.min_size, pool.max_size), pool.cluster, pool.platform) == (
        size,
        cluster,
        platform,
    )
    assert pool.allocatable is None


@pytest.mark.parametrize("name", KINDS_OF_POOL)
def test_no_wrong_type_or_template_in_any_field_breaks_a_reader(name):
    text = sample(name)
    lines = text.splitlines(keepends=True)
    for field in (field for document in documents(text) for field in document.top.walk()):
        if field.parent is None:
            continue
        span = field.node.span
        before = "".join(lines[: span.line - 1]) + lines[span.line - 1][: span.column - 1]
        after = "".join(lines[span.end_line - 1 :])[span.end_column - 1 :]
        for wrong in ("null", "-1", "[[]]", "{a: {}}", '"${x}"', "!tag x"):
            changed = documents(before + wrong + after)
            for pool in pools_in(changed):
                assert pool.name
                assert pool.at.span.line >= 1
            for document in changed:
                taint_blocks(document)


@pytest.mark.parametrize(
    ("api", "kind"),
    [
        ("postgresql.cnpg.io/v1", "Cluster"),
        ("hypershift.openshift.io/v1beta1", "NodePool"),
        ("longhorn.io/v1beta2", "Node"),
        ("cluster.x-k8s.io/v1beta1", "MachineSet"),
        ("example.com/v1", "ClusterConfig"),
    ],
)
def test_the_same_kind_in_another_group_is_something_else(api, kind):
    (document,) = documents(manifest(api, kind, "spec: {taints: []}"))
    assert not declares_nodes(document)


def test_a_node_with_capacity_has_only_the_labels_written():
    (node,) = pools(NODE + "  unschedulable: true\nstatus: {capacity: {cpu: 2, memory: 1Ki}}")
    assert node.allocatable == {"cpu": 2000, "memory": 1024000}
    assert node.label(OS) is node.label(HOSTNAME) is node.label(ZONE) is None
    assert node.cordon.span.line == 7
    assert (node.stub, node.managed) == (False, False)


@pytest.mark.parametrize(
    ("metadata", "platform", "managed"),
    [
        ("labels: {eks.amazonaws.com/nodegroup: a}", "eks", True),
        ("labels: {karpenter.sh/nodepool: a, karpenter.k8s.aws/instance-cpu: '2'}", "eks", True),
        ("labels: {cloud.google.com/gke-nodepool: a}", "gke", True),
        ("labels: {kubernetes.azure.com/agentpool: a}", "aks", True),
        ("labels: {node.openshift.io/os_id: rhcos}", "openshift", False),
        ("annotations: {machine.openshift.io/machine: ns/set-x1}", "openshift", True),
        ("labels: {disk: ssd}", "", False),
    ],
)
def test_a_nodes_labels_show_its_platform(metadata, platform, managed):
    (node,) = pools(f"apiVersion: v1\nkind: Node\nmetadata: {{name: a, {metadata}}}")
    assert (node.platform, node.managed, node.stub) == (platform, managed, True)


def test_karpenter_requirements_are_sets_of_possible_nodes():
    (pool,) = pools(KARPENTER)
    assert pool.label(ARCH).values == pool.label("beta.kubernetes.io/arch").values == ("amd64",)
    assert list(map(str, pool.label("karpenter.k8s.aws/instance-cpu").limits)) == [
        "karpenter.k8s.aws/instance-cpu>7"
    ]
    assert (pool.label("tenant").values, pool.label("tenant").optional) == (None, False)
    assert pool.label("karpenter.sh/nodepool").value == "gpu"
    assert pool.label(ZONE).values is None
    assert pool.label("karpenter.k8s.aws/instance-family").optional
    for absent in ("karpenter.k8s.aws/instance-gpu-name", "eks.amazonaws.com/nodegroup", "custom"):
        assert pool.label(absent) is None
    assert list(map(str, pool.startup_taints)) == ["node.cilium.io/agent-not-ready:NoExecute"]


def test_karpenter_node_classes_choose_the_platform():
    (auto,) = pools(KARPENTER.replace("EC2NodeClass", "NodeClass"))
    (azure,) = pools(KARPENTER.replace("EC2NodeClass", "AKSNodeClass"))
    assert auto.label("eks.amazonaws.com/compute-type").value == "auto"
    assert azure.platform == "aks"
    assert azure.label("karpenter.azure.com/sku-family").values is None


@pytest.mark.parametrize("unreadable", ['"${EFFECT}"', "Sometimes", "NO_SCHEDULE"])
def test_a_taint_that_cannot_be_read_is_unknown(unreadable):
    (pool,) = pools(KARPENTER.replace("effect: NoSchedule", f"effect: {unreadable}"))
    assert (pool.taints, pool.unknown_taints) == ((), True)


def test_a_templated_label_is_open():
    (value,) = pools(KARPENTER.replace("team: ml", 'team: "${TEAM}"'))
    (key,) = pools(KARPENTER.replace("team: ml", '"${KEY}": ml'))
    assert (value.label("team").values, value.label("other")) == (None, None)
    assert key.label("other").optional


def test_a_patch_is_no_pool_that_lacks_taints():
    head = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: gpu}\n"
    limits = head + "spec: {limits: {cpu: 10}}"
    narrowed = head + "spec: {template: {spec: {requirements: [{key: a, operator: Exists}]}}}"
    assert pools(limits) == []
    base, patch = pools(f"{KARPENTER}---\n{narrowed}")
    assert (base.unknown_taints, patch.unknown_taints) == (False, True)
    assert patch.label("team").optional


def test_a_machine_set_meets_the_nearest_autoscaler_in_any_order():
    files = {
        "east/set.yaml": MACHINE_SET,
        "east/scaling/a.yaml": AUTOSCALER % 5,
        "west/set.yaml": MACHINE_SET,
        "west/a.yaml": AUTOSCALER % 7,
    }
    read = [document for path, text in files.items() for document in documents(text, path)]
    for order in (read, read[::-1]):
        assert [(pool.min_size, pool.max_size) for pool in pools_in(order)] == [(0, 5), (0, 7)]
    assert pools_in(read)[0].label(ZONE).value == "eastus-2"


def test_eksctl_groups_and_fargate():
    own, managed, fargate = pools(EKSCTL)
    assert own.label(ZONE).values == ("eu-west-1a", "eu-west-1b")
    assert own.label("eks.amazonaws.com/nodegroup") is None
    assert managed.label("eks.amazonaws.com/capacityType").value == "SPOT"
    assert managed.label("eks.amazonaws.com/compute-type") is None
    assert taints(managed) == [("spot:NoExecute", 12, "")]
    assert taints(fargate) == [("eks.amazonaws.com/compute-type=fargate:NoSchedule", 14, "EKS")]
    assert fargate.serves == (PodFilter("batch-*", (("run", "fargate"),)),)


@pytest.mark.parametrize(
    ("setting", "taint"),
    [
        ("guestAccelerator: [{type: nvidia-l4, count: 1}]", "nvidia.com/gpu=present:NoSchedule"),
        ("machineType: g2-standard-4", "nvidia.com/gpu=present:NoSchedule"),
        ("machineType: t2a-standard-4", "kubernetes.io/arch=arm64:NoSchedule"),
        ("sandboxConfig: {sandboxType: gvisor}", "sandbox.gke.io/runtime=gvisor:NoSchedule"),
    ],
)
def test_gke_adds_a_taint_at_the_field_that_causes_it(setting, taint):
    (pool,) = pools(f"{GKE}    {setting}")
    assert taints(pool)[1:] == [(taint, 12, "GKE")]


def test_kops_zones_come_from_the_clusters_subnets():
    assert pools(KOPS)[0].label(ZONE).values == ("eu-west-1a",)


def test_a_machine_deployment_without_its_bootstrap_template_is_unknown():
    (pool,) = pools(CLUSTER_API.partition("---")[0])
    assert pool.unknown_taints
    assert pool.label("team").optional


CONTROL_PLANE_TAINT = f"{CONTROL_PLANE}:NoSchedule"
KUBEADM = manifest(
    "controlplane.cluster.x-k8s.io/v1beta1", "KubeadmControlPlane", "spec:\n  version: v1.34.0\n"
)
TALOS_CONTROL_PLANE = "version: v1alpha1\nmachine:\n  type: controlplane\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (KIND, [(CONTROL_PLANE_TAINT, 12, "kubeadm")]),
        ("apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster", []),
        (KUBEADM, [(CONTROL_PLANE_TAINT, 3, "kubeadm")]),
        (
            KUBEADM + "  kubeadmConfigSpec: {joinConfiguration: {nodeRegistration: {taints: []}}}",
            [],
        ),
        (
            manifest("kops.k8s.io/v1alpha2", "InstanceGroup", "spec: {role: Master}"),
            [(CONTROL_PLANE_TAINT, 4, "kOps")],
        ),
        (TALOS_CONTROL_PLANE, [(CONTROL_PLANE_TAINT, 3, "Talos")]),
        (TALOS_CONTROL_PLANE + "cluster: {allowSchedulingOnControlPlanes: true}", []),
        (
            TALOS_CONTROL_PLANE
            + "---\napiVersion: v1alpha1\nkind: KubeNodeConfig\ntaints: {a: NoExecute}",
            [("a:NoExecute", 7, "")],
        ),
    ],
)
def test_control_planes(text, expected):
    pool = pools(text)[-1]
    assert pool.label(CONTROL_PLANE).value == ""
    assert (taints(pool), pool.unknown_taints) == (expected, False)


def test_a_talos_patch_says_only_what_it_adds():
    (pool,) = pools("machine:\n  nodeLabels: {disk: ssd}")
    assert pool.label("disk").value == "ssd"
    assert pool.unknown_taints
    assert pools("machine:\n  type: n1-standard-4") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (NODE, [("spec.taints", True)]),
        (
            KARPENTER,
            [("spec.template.spec.taints", False), ("spec.template.spec.startupTaints", False)],
        ),
        (EKSCTL, [("managedNodeGroups[0].taints", False)]),
        (GKE, []),
    ],
)
def test_only_kubernetes_own_spelling_is_offered_for_validation(text, expected):
    assert [
        (block.at.dotted, block.strict) for block in taint_blocks(documents(text)[0])
    ] == expected


def test_the_registry_lists_the_kinds_of_every_module():
    names = (one.name for one in pkgutil.iter_modules(declarations.__path__))
    modules = {name: import_module(f"{declarations.__name__}.{name}") for name in names}
    declared = {
        name: {one.kind for one in module.DECLARATIONS}
        for name, module in modules.items()
        if hasattr(module, "DECLARATIONS")
    }
    assert {name: set(kinds) for name, kinds in registry._MODULES.items()} == declared
