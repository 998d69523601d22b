"""Pools as choices of instance types, from the files to the findings."""

import pytest

from placement_lint.inventory.declarations import pools_in
from placement_lint.inventory.machines.tables import instance_type, instance_types
from placement_lint.scheduling.machines import roomiest
from placement_lint.sources.documents import read_documents
from tests.manifests import deployment, documents, yaml

AWS, AZURE = "karpenter.k8s.aws/instance-", "karpenter.azure.com/sku-"
TYPE, ARCH, GPU = "node.kubernetes.io/instance-type", "kubernetes.io/arch", "nvidia.com/gpu"
MIB = 2**20 * 1000


def karpenter(*requirements, node_class="EC2NodeClass", limits=None):
    spec = {
        "nodeClassRef": {"kind": node_class, "name": "default"},
        "requirements": [{"key": k, "operator": o, "values": v} for k, o, *v in requirements],
    }
    top = {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "main"}}
    return yaml(top | {"spec": {"limits": limits or {}, "template": {"spec": spec}}})


def node_class(**spec):
    top = {"apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass"}
    return yaml(top | {"metadata": {"name": "default"}, "spec": {"amiFamily": "AL2", **spec}})


def eksctl(*types, **group):
    top = {"apiVersion": "eksctl.io/v1alpha5", "kind": "ClusterConfig", "metadata": {"name": "a"}}
    return yaml(top | {"managedNodeGroups": [{"name": "g", "instanceTypes": [*types], **group}]})


def gke(machine, **config):
    top = {"apiVersion": "container.cnrm.cloud.google.com/v1beta1", "kind": "ContainerNodePool"}
    spec = {"location": "a", "nodeConfig": {"machineType": machine, **config}}
    return yaml(top | {"metadata": {"name": "g"}, "spec": spec})


def aks(size, **more):
    top = {"apiVersion": "containerservice.azure.com/v1", "kind": "ManagedClustersAgentPool"}
    spec = {"owner": {"name": "a"}, "vmSize": size, **more}
    return yaml(top | {"metadata": {"name": "g"}, "spec": spec})


def pod(selector=None, **requests):
    main = {"name": "main", "image": "app:1", "resources": {"limits": requests}}
    return deployment(containers=[main], **({"nodeSelector": selector} if selector else {}))


def machines(*texts):
    (pool,) = pools_in(read_documents(documents(*texts), "pools.yaml").documents)
    return pool.machines.types


def verdict(repo, pools, workload):
    repo.write({"pools.yaml": pools, "app.yaml": workload})
    found = repo.findings("app.yaml", "--nodes", "pools.yaml", "--select", "no-eligible-node")
    return "".join(finding["severity"] for finding in found) or "fits"


M5 = (TYPE, "In", "m5.2xlarge")
SMALL_C = [(AWS + "category", "In", "c"), (AWS + "cpu", "Lt", "9")]
MIXED = eksctl("m6g.4xlarge", "m5.large")
T4 = [{"type": "nvidia-tesla-t4", "count": 1}]
SHARED_T4 = [T4[0] | {"gpuSharingConfig": {"maxSharedClientsPerGpu": 4}}]
CASES = {
    "above the machine": (eksctl("m5.2xlarge"), pod(memory="60Gi"), "error"),
    "above the estimate": (eksctl("m5.2xlarge"), pod(memory="32Gi"), "warning"),
    "all of its cores": (eksctl("m5.2xlarge"), pod(cpu=8), "warning"),
    "within the estimate": (eksctl("m5.2xlarge"), pod(cpu="7900m", memory="30Gi"), "fits"),
    "a type in no table": (eksctl("m5.large", "m99.huge"), pod(memory="60Gi"), "fits"),
    "large, but not amd64": (MIXED, pod({ARCH: "amd64"}, memory="20Gi"), "error"),
    "large and arm64": (MIXED, pod({ARCH: "arm64"}, memory="20Gi"), "fits"),
    "no such architecture": (eksctl("m6g.large"), pod({ARCH: "amd64"}), "error"),
    "no one type has both": (
        eksctl("c5.4xlarge", "r5.2xlarge"),
        pod(cpu=12, memory="40Gi"),
        "error",
    ),
    "no GPU": (eksctl("m5.large"), pod(**{GPU: 1}), "error"),
    "a share of a GPU": (eksctl("g6f.large"), pod(**{GPU: 1}), "fits"),
    "a device of a plugin": (eksctl("m5.large"), pod(**{"example.com/fuse": 1}), "fits"),
    "eksctl's default type": (eksctl().replace("instanceTypes", "ssh"), pod(cpu=3), "error"),
    "Karpenter reckons lower": (karpenter(M5), pod(memory="30Gi"), "warning"),
    "derived labels": (karpenter(*SMALL_C), pod(memory="60Gi"), "error"),
    "an open pool": (karpenter(), pod(memory="600Gi"), "fits"),
    "a GPU outside the category": (karpenter(*SMALL_C), pod({AWS + "gpu-name": "t4"}), "warning"),
    "a family in no table": (karpenter(*SMALL_C), pod({AWS + "family": "c99"}, cpu=2), "fits"),
    "a pool of a new family": (karpenter((AWS + "family", "In", "m99")), pod(cpu=999), "fits"),
    "a generation to come": (
        karpenter((AWS + "category", "In", "t"), (AWS + "generation", "Gt", "5")),
        pod(cpu=1),
        "fits",
    ),
    "a retired type": (eksctl("p3.2xlarge"), pod(**{GPU: 2}), "error"),
    "outside the named family": (
        karpenter((AWS + "family", "In", "m5")),
        pod({TYPE: "m99.large"}),
        "error",
    ),
    "no type meets them": (
        karpenter((AWS + "family", "In", "m5"), (ARCH, "In", "arm64")),
        pod(),
        "error",
    ),
    "above the limit": (karpenter(limits={"cpu": 8}), pod(cpu=9), "error"),
    "its machine is above the limit": (karpenter(M5, limits={"cpu": 7}), pod(cpu=1), "error"),
    "a limit of no GPUs": (karpenter(limits={GPU: 0}), pod(**{GPU: 1}), "error"),
    "Auto Mode": (
        karpenter(("eks.amazonaws.com/instance-cpu", "In", "4"), node_class="NodeClass"),
        pod(cpu=5),
        "error",
    ),
    "Azure's series": (
        karpenter((AZURE + "series", "In", "NCads_v4"), node_class="AKSNodeClass"),
        pod({AZURE + "gpu-name": "A100"}, **{GPU: 5}),
        "error",
    ),
    "Azure's letter case": (aks("standard_d4s_v5"), pod(memory="17Gi"), "error"),
    "a split GPU": (
        aks("Standard_NC24ads_A100_v4", gpuInstanceProfile="MIG1g"),
        pod(**{GPU: 2}),
        "fits",
    ),
    "constrained cores": (aks("Standard_E8-2s_v5"), pod(cpu=3), "error"),
    "a custom GCE type": (gke("n2-custom-4-8192"), pod(memory="9Gi"), "error"),
    "an attached GPU": (gke("n1-standard-4", guestAccelerator=T4), pod(**{GPU: 1}), "fits"),
    "none attached": (gke("n1-standard-4"), pod(**{GPU: 1}), "error"),
    "a shared GPU": (gke("n1-standard-4", guestAccelerator=SHARED_T4), pod(**{GPU: 2}), "fits"),
    "a pool file's type": (
        f"version: 1\npools: [{{name: a, labels: {{{TYPE}: m5.large}}}}]",
        pod(cpu=3),
        "error",
    ),
    "its capacity comes first": (
        f"version: 1\npools: [{{name: a, capacity: {{cpu: 4}}, labels: {{{TYPE}: m5.large}}}}]",
        pod(cpu=3),
        "fits",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_one_machine_must_pass_labels_and_resources(repo, case):
    pools, workload, expected = CASES[case]

    assert verdict(repo, pools, workload) == expected


def test_a_pod_that_is_too_large_is_found_with_no_flags(repo):
    repo.write({"pools.yaml": eksctl("m5.2xlarge"), "app.yaml": pod(memory="60Gi")})
    (finding,) = repo.findings()

    assert (finding["severity"], finding["line"]) == ("warning", 21)
    assert "60Gi of memory and its instance type m5.2xlarge has 32Gi" in finding["message"]


def test_a_type_in_no_table_is_a_gap(repo):
    repo.write({"pools.yaml": eksctl("m5.lrage"), "app.yaml": pod()})
    (gap,) = repo.run("check", "--format", "json").json["coverage"]["gaps"]

    assert (gap["kind"], gap["line"]) == ("unknown-value", 7) and "m5.lrage" in gap["reason"]


@pytest.mark.parametrize(
    ("pools", "cpu", "memory", "pods"),
    [
        # As on Karpenter's page of instance types.
        ([karpenter((TYPE, "In", "g5.2xlarge")), node_class()], 7910, 29317, 58),
        ([karpenter((TYPE, "In", "m6g.large")), node_class()], 1930, 6844, 29),
        ([karpenter(M5), node_class(kubelet={"kubeReserved": {"cpu": 1}})], 7000, 29317, 58),
        ([karpenter(M5), node_class(kubelet={"maxPods": 20})], 7910, 29735, 20),
        ([eksctl("m5.large")], 1930, 7395, None),
        ([gke("e2-medium")], 940, 2910, None),
        ([gke("n2-standard-8")], 7910, 28531, None),
        ([aks("Standard_D4s_v5", maxPods=110)], 3860, 13788, 110),
    ],
)
def test_room_follows_the_platforms_formula(pools, cpu, memory, pods):
    (machine,) = machines(*pools)
    room = machine.allocatable

    assert (room["cpu"], room["memory"] // MIB) == (cpu, memory)
    assert room.get("pods") == (pods and pods * 1000)


@pytest.mark.parametrize("cloud", ["ec2", "gce", "azure"])
def test_every_row_is_a_machine_that_its_name_finds(cloud):
    rows = instance_types(cloud)

    assert len(rows) > 500
    assert all(row.cpu and row.memory and row.arch in ("amd64", "arm64") for row in rows)
    assert [instance_type(row.name) for row in rows] == list(rows)


@pytest.mark.parametrize("counts_memory", [False, True])
def test_each_type_that_is_passed_over_has_a_twin_with_as_much_room(counts_memory):
    types = machines(karpenter(), node_class())
    kept = roomiest(types, counts_memory)

    def outdoes(one, other):
        counted = other.capacity.keys() - (set() if counts_memory else {"memory"})
        return all(one.capacity.get(name) == other.capacity[name] for name in counted) and all(
            one.allocatable[name] >= amount for name, amount in other.allocatable.items()
        )

    assert len(kept) < len(types) / 3
    assert all(any(outdoes(one, other) for one in kept) for other in types[::7])
