"""No field of a declaration is passed over in silence, and one platform has one set of facts."""

import re
from pathlib import Path

import pytest

from placement_lint import inventory
from placement_lint.inventory.declarations import pools_in
from placement_lint.sources.documents import read_documents
from placement_lint.sources.tables import table
from tests.manifests import deployment, documents, yaml

EKSCTL = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: a}\n"
ON_BATCH = deployment(nodeSelector={"pool": "batch"})


def declared(version, kind, **spec):
    return yaml({"apiVersion": version, "kind": kind, "metadata": {"name": "g"}, "spec": spec})


def group(**fields):
    return EKSCTL + yaml({"managedNodeGroups": [{"name": "g", **fields}]})


def pools(text):
    return pools_in(read_documents(text, "pools.yaml").documents)


def checked(repo, nodes, workload=ON_BATCH):
    repo.write({"pools.yaml": nodes, "app.yaml": workload})
    result = repo.run("check", "app.yaml", "--nodes", "pools.yaml", "--format", "json").json
    found = [f"{f['path']}:{f['line']} {f['severity']} {f['rule']}" for f in result["findings"]]
    return found, [(gap["kind"], gap["line"]) for gap in result["coverage"]["gaps"]]


def test_each_field_is_in_one_list_and_each_that_is_read_has_a_reader():
    source = "".join(file.read_text("utf-8") for file in Path(*inventory.__path__).rglob("*.py"))
    camel_case = re.sub("_([a-z])", lambda match: match[1].upper(), source)
    words = set(re.findall(r"\w+", source + camel_case)) | {"initConfiguration"}

    for levels in table("inventory/declarations/fields").values():
        for lists in levels.values():
            names = " ".join(lists.values()).split()
            assert len(names) == len(set(names))
            assert set(lists.get("read", "").split()) - words == set()


@pytest.mark.parametrize(
    "fields",
    [
        {"launchTemplate": {"id": "lt-1"}},
        {"preBootstrapCommands": ["echo --node-labels=pool=batch >> /etc/kubelet.env"]},
        {"bottlerocket": {"settings": {"kubernetes": {"node-labels": {"pool": "batch"}}}}},
        {"addedNextYear": True},
    ],
    ids=lambda fields: next(iter(fields)),
)
def test_what_is_not_evaluated_is_unknown_and_a_gap(repo, fields):
    assert checked(repo, group(**fields)) == ([], [("not-evaluated", 6)])


def test_what_changes_no_node_hides_nothing(repo):
    nodes = group(volumeSize=80, preBootstrapCommands=["yum update"], launchTemplate={})

    assert checked(repo, nodes) == (["app.yaml:17 error no-eligible-node"], [])


def test_a_slip_for_the_labels_takes_the_blame_from_the_pod(repo):
    nodes = group(nodeLabels={"pool": "batch"})

    assert checked(repo, nodes) == (["pools.yaml:6 error misplaced-field"], [])


def test_a_cluster_with_karpenter_is_complete_once_its_pools_are_given(repo):
    cluster = group() + "karpenter: {version: 1.2.1}\n"
    spec = {"nodeClassRef": {"kind": "EC2NodeClass"}}
    node_pool = declared("karpenter.sh/v1", "NodePool", template={"spec": spec})

    assert checked(repo, cluster) == ([], [("no-nodes", 5)])
    assert checked(repo, documents(cluster, node_pool))[0] == ["app.yaml:17 error no-eligible-node"]


def facts(text):
    (pool,) = pools(text)
    labels = {key: label.values for key, label in pool.labels.items() if "eksctl" not in key}
    rooms = [machine.allocatable for machine in pool.machines.types]
    return {key: values for key, values in labels.items() if values}, pool.taints, rooms


def test_every_way_to_declare_an_eks_group_gives_the_same_nodes():
    common = {"instanceTypes": ["m7g.large"], "capacityType": "SPOT"}
    texts = [
        group(instanceType="m7g.large", spot=True),
        declared("eks.services.k8s.aws/v1alpha1", "Nodegroup", name="g", **common),
        declared("eks.aws.upbound.io/v1", "NodeGroup", forProvider={"scalingConfig": {}, **common}),
        declared(
            "infrastructure.cluster.x-k8s.io/v1beta2",
            "AWSManagedMachinePool",
            eksNodegroupName="g",
            instanceType="m7g.large",
            capacityType="spot",
        ),
    ]

    assert [facts(text) for text in texts] == [facts(texts[0])] * 4


def test_every_way_to_declare_an_aks_pool_gives_the_same_nodes():
    common, size = {"mode": "User", "scaleSetPriority": "Spot", "maxPods": 50}, "Standard_D4s_v5"
    operator, profile = "containerservice.azure.com/v1api20240901", {"vmSize": size, **common}
    texts = [
        declared(operator, "ManagedClustersAgentPool", owner={"name": "a"}, **profile),
        declared(
            operator, "ManagedCluster", location="x", agentPoolProfiles=[{"name": "g", **profile}]
        ),
        declared(
            "infrastructure.cluster.x-k8s.io/v1beta1", "AzureManagedMachinePool", sku=size, **common
        ),
    ]

    assert [facts(text) for text in texts] == [facts(texts[0])] * 3
    assert list(map(str, facts(texts[0])[1])) == [
        "kubernetes.azure.com/scalesetpriority=spot:NoSchedule"
    ]


def test_an_agent_pool_takes_over_from_the_profile_of_its_name():
    operator = "containerservice.azure.com/v1api20240901"
    profiles = [{"name": "system", "count": 1}]
    cluster = declared(operator, "ManagedCluster", location="East US", agentPoolProfiles=profiles)
    own = {"owner": {"name": "g"}, "azureName": "system", "count": 3, "availabilityZones": ["2"]}
    (pool,) = pools(documents(cluster, declared(operator, "ManagedClustersAgentPool", **own)))

    assert (pool.max_size, pool.labels["topology.kubernetes.io/zone"].value) == (3, "eastus-2")
