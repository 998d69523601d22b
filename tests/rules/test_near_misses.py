"""What a partial inventory, or no more than the other workloads, shows to be a mistake."""

import pytest

from tests.charts import application
from tests.manifests import (
    TAINTED_GPU,
    TALOS,
    deployment,
    documents,
    node_group,
    node_pool,
    spread,
    taint,
    yaml,
)

STRANDED, MISSPELLED = ["no-eligible-node"], ["misspelled-node-label"]
IDLE = ["selector-matches-no-pod"]
EKS = """
    module "eks" {
      source  = "terraform-aws-modules/eks/aws"
      version = "20.0.0"
      cluster_name = "shop"
      eks_managed_node_groups = { batch = { %s } }
    }
    """


def rules(repo, *texts):
    return [f["rule"] for f in repo.write({"a.yaml": documents(*texts)}).findings()]


@pytest.mark.parametrize(
    ("selector", "found"),
    [
        ({"workload": "batch"}, STRANDED),
        ({"example.com/ssd": "true"}, STRANDED),
        ({"fast": "true"}, []),
        ({"workload": "web"}, []),
    ],
)
def test_a_pool_has_the_value_under_another_key(repo, selector, found):
    assert rules(repo, node_pool("batch", ssd="true"), deployment(nodeSelector=selector)) == found


def test_a_clouds_pools_that_meet_most_selectors_are_taken_to_be_all(repo):
    repo.write({"cluster.yaml": node_group("web", 3)})
    lost, met = (
        deployment(nodeSelector={"disk": "ssd"}),
        deployment("b", nodeSelector={"pool": "web"}),
    )
    assert rules(repo, lost) == []
    assert rules(repo, lost, met) == STRANDED
    assert rules(repo.write({"label.sh": "kubectl label node a disk=ssd"}), lost, met) == []


def test_a_flag_is_mentioned_by_its_key(repo):
    pool, lost = node_pool("batch", ssd="false"), deployment(nodeSelector={"ssd": "true"})
    assert rules(repo.write({"label.sh": "kubectl label node a gpu=true"}), pool, lost) == STRANDED
    assert rules(repo.write({"label.sh": "kubectl label node a ssd=true"}), pool, lost) == []


@pytest.mark.parametrize(("hostname", "found"), [("three", STRANDED), ("two", [])])
def test_a_hostname_that_is_not_listed(repo, hostname, found):
    repo.write({"talconfig.yaml": TALOS})
    assert rules(repo, deployment(nodeSelector={"kubernetes.io/hostname": hostname})) == found


@pytest.mark.parametrize(
    ("replicas", "found"), [(1, []), (2, ["rollout-deadlock"]), (3, ["replicas-do-not-fit"])]
)
def test_one_pod_for_each_listed_node(repo, replicas, found):
    term = {
        "topologyKey": "kubernetes.io/hostname",
        "labelSelector": {"matchLabels": {"app": "web"}},
    }
    apart = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    repo.write({"talconfig.yaml": TALOS})
    assert rules(repo, deployment(replicas=replicas, affinity=apart)) == found


@pytest.mark.parametrize(
    ("setting", "name", "found"),
    [
        ("", "batch", MISSPELLED),
        ("", "retired", MISSPELLED),
        ("", "batch-20250101", []),
        ("use_name_prefix = false", "batch", []),
    ],
)
def test_terraform_adds_a_suffix_to_a_groups_name(repo, setting, name, found):
    repo.write({"main.tf": EKS % setting})
    assert rules(repo, deployment(nodeSelector={"eks.amazonaws.com/nodegroup": name})) == found


@pytest.mark.parametrize(
    ("selector", "found"),
    [
        ({"node_pool": "monitoring"}, MISSPELLED),
        ({"node-pool": "montoring"}, MISSPELLED),
        ({"node-pool": "monitoring-2"}, []),
    ],
)
def test_a_selector_that_is_nearly_the_usual_one(repo, selector, found):
    others = [deployment(name, nodeSelector={"node-pool": "monitoring"}) for name in "ab"]
    assert rules(repo, *others, deployment(nodeSelector=selector)) == found
    assert rules(repo, others[0], deployment(nodeSelector=selector)) == []


@pytest.mark.parametrize(
    ("key", "is_near"), [("dedicatd", True), ("example.com/dedicated", True), ("team", False)]
)
def test_a_toleration_with_nearly_the_taints_key(repo, key, is_near):
    agent = deployment(kind="DaemonSet", tolerations=[taint(f"{key}=ml:NoSchedule")])
    assert rules(repo, TAINTED_GPU, agent) == ["toleration-misses-taint"] * is_near


@pytest.mark.parametrize(
    ("machine", "tainted", "is_missed"),
    [
        ("g5.xlarge", "team=ml", True),
        ("g5.xlarge", "nvidia.com/gpu=true", False),
        ("m5.large", "team=ml", False),
    ],
)
def test_a_device_plugin_is_needed_where_the_device_is(repo, machine, tainted, is_missed):
    group = node_group("ml", 3, machine, taints=[taint(f"{tainted}:NoSchedule")])
    found = rules(repo, group, application({}, "nvidia-device-plugin"))
    assert found == ["daemonset-misses-nodes"] * is_missed


@pytest.mark.parametrize(("role", "is_agent"), [("Agent", True), ("Aggregator", False)])
def test_a_chart_that_is_an_agent_only_if_told(repo, role, is_agent):
    found = rules(repo, TAINTED_GPU, application({"role": role}, "vector"))
    assert found == ["daemonset-misses-nodes"] * is_agent


def test_a_release_tolerates_a_pool_and_selects_none(repo):
    pools = TAINTED_GPU, node_pool("general")
    values = {"server": {"tolerations": [taint("dedicated=ml:NoSchedule")]}}
    assert rules(repo, *pools, application(values)) == ["toleration-without-placement"]
    values["global"] = {"nodeSelector": {"pool": "gpu"}}
    assert rules(repo, *pools, application(values)) == []


TERMS = {"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "zone"}]}


@pytest.mark.parametrize(
    ("values", "is_misplaced"),
    [
        ({"server": {"podAntiAffinity": TERMS}}, True),
        ({"server": {"affinity": {"podAntiAffinity": TERMS}}}, False),
        ({"placement": {"all": {"podAntiAffinity": TERMS}}}, False),
        ({"server": {"podAntiAffinity": "hard"}}, False),
        ({"config": {"KubeSpawner": {"nodeSelector": {"pool": "a"}}}}, True),
        ({"config": {"KubeSpawner": {"node_selector": {"pool": "a"}}}}, False),
    ],
)
def test_a_field_where_values_do_not_have_it(repo, values, is_misplaced):
    assert rules(repo, application(values)) == ["misplaced-field"] * is_misplaced


def test_a_kafkas_tolerations_belong_in_its_pod_template(repo):
    top = {"apiVersion": "kafka.strimzi.io/v1beta2", "kind": "Kafka", "metadata": {"name": "a"}}
    fields = {"affinity": {"podAntiAffinity": TERMS}}
    assert rules(repo, yaml(top | {"spec": {"kafka": {"template": fields}}})) == ["misplaced-field"]
    assert rules(repo, yaml(top | {"spec": {"kafka": {"template": {"pod": fields}}}})) == []


def test_every_listed_node_is_tainted(repo):
    repo.write({"main.tf": EKS % 'taints = [{ key = "team", effect = "NO_SCHEDULE" }]'})
    assert rules(repo, deployment()) == STRANDED
    assert rules(repo, deployment(kind="DaemonSet")) == []
    assert rules(repo, deployment(), node_pool("general")) == []


def test_no_listed_node_has_the_architecture(repo):
    repo.write({"main.tf": EKS % 'instance_types = ["m5.large"]'})
    on_arm = {"kubernetes.io/arch": "arm64"}
    assert rules(repo, deployment(nodeSelector=on_arm)) == STRANDED
    assert rules(repo, deployment(kind="DaemonSet", nodeSelector=on_arm)) == []


def test_a_spread_that_was_copied(repo):
    other = application({}, "queue")
    assert rules(repo, deployment(**spread("nginx"))) == IDLE
    assert rules(repo, deployment("queue"), deployment(**spread("queue"))) == IDLE
    assert rules(repo, other, application(spread("queue"))) == IDLE
    assert rules(repo, other, application(spread("certs"))) == []
    assert rules(repo, other, application(spread("queue") | {"nameOverride": "queue"})) == []


@pytest.mark.parametrize(
    ("replicas", "name", "found"), [(2, "nginx", IDLE), (1, "nginx", []), (2, "queue", [])]
)
def test_a_soft_anti_affinity_that_was_copied(repo, replicas, name, found):
    term = {"topologyKey": "zone", "labelSelector": {"matchLabels": {"app": name}}}
    soft = {
        "preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "podAffinityTerm": term}]
    }
    web = deployment(replicas=replicas, affinity={"podAntiAffinity": soft})
    assert rules(repo, web, application({}, "queue")) == found


def test_a_part_of_an_agents_chart_that_has_replicas_is_no_agent(repo):
    part = {"replicas": 2, "tolerations": [taint("dedicated=ml:NoSchedule")]}
    found = rules(repo, TAINTED_GPU, node_pool("general"), application({"clusterAgent": part}))
    assert found == ["toleration-without-placement"]


@pytest.mark.parametrize("key", ["podAntiAffinity", "additionalPodAntiAffinity"])
def test_cloudnative_pg_has_its_own_name_for_an_anti_affinity(repo, key):
    top = {"apiVersion": "postgresql.cnpg.io/v1", "kind": "Cluster", "metadata": {"name": "a"}}
    found = rules(repo, yaml(top | {"spec": {"affinity": {key: TERMS}}}))
    assert found == ["misplaced-field"] * (key == "podAntiAffinity")


def test_the_value_may_be_on_the_nodes_of_an_undeclared_karpenter(repo):
    lost, group = deployment(nodeSelector={"pool": "gpu"}), node_group("web", 3)
    assert rules(repo, group, lost) == STRANDED
    assert rules(repo, group + "karpenter: {version: 1.0.0}\n", lost) == []


def test_the_control_plane_label_of_another_distribution(repo):
    repo.write({"talconfig.yaml": TALOS, "up.sh": "kubectl label node a role=control-plane"})
    key = "node-role.kubernetes.io/control-plane"
    assert rules(repo, deployment(nodeSelector={key: "true"})) == STRANDED
    assert rules(repo, deployment(nodeSelector={key: ""})) == []


def test_a_log_agents_values_open_fargate_to_it(repo):
    fargate = node_group("web", 3) + "fargateProfiles: [{name: a, selectors: [{namespace: a}]}]\n"
    everywhere = application({"tolerations": [{"operator": "Exists"}]}, "fluent-bit")
    assert rules(repo, fargate, everywhere) == ["daemonset-misses-nodes"]
    assert rules(repo, fargate, application({}, "fluent-bit")) == []


@pytest.mark.parametrize(
    ("selector", "found"),
    [({"node.kubernetes.io/instance-type": "c6a.8xlarge"}, STRANDED), ({}, [])],
)
def test_a_tainted_groups_instance_type_in_a_zone_that_it_may_have(repo, selector, found):
    taints = 'taints = [{ key = "dedicated", value = "big", effect = "NO_SCHEDULE" }]'
    group = f'instance_types = ["c6a.8xlarge"], {taints} }}, web = {{ instance_types = ["m5.large"]'
    repo.write({"eks.tf": EKS % group})
    zonal = {**selector, "topology.kubernetes.io/zone": "us-east-2a"}
    assert rules(repo, deployment(nodeSelector=zonal)) == found


@pytest.mark.parametrize(
    ("path", "name", "found"),
    [
        ("class.yaml", "frontend", ["pods-refused"]),
        ("other/class.yaml", "shop-fronted", ["pods-refused"]),
        ("other/class.yaml", "frontend", []),
        ("class.yaml", "shop-frontend-2", []),
        ("class.yaml", "shop-frontend", []),
    ],
)
def test_a_priority_class_that_just_misses_a_declared_one(repo, path, name, found):
    declared = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "value": 10}
    repo.write({path: yaml(declared | {"metadata": {"name": "shop-frontend"}})})
    assert rules(repo, deployment(priorityClassName=name)) == found


@pytest.mark.parametrize(
    ("top", "beside", "inside", "found"),
    [
        (
            "periodics",
            {"priorityClassName": "ci"},
            {"nodeSelector": {"a": "b"}},
            ["misplaced-field"],
        ),
        ("periodics", {"nodeSelector": {"a": "b"}}, {}, ["misplaced-field"]),
        ("periodics", {"nodeSelector": {"a": "b"}}, {"nodeSelector": {"a": "b"}}, []),
        ("jobs", {"priorityClassName": "ci"}, {"nodeSelector": {"a": "b"}}, []),
    ],
)
def test_a_field_beside_a_prow_jobs_spec(repo, top, beside, inside, found):
    job = {"name": "test", **beside, "spec": {**inside, "containers": [{"image": "test"}]}}
    assert rules(repo, yaml({top: [job]})) == found


@pytest.mark.parametrize(
    ("key", "found"),
    [
        ("affinity", ["invalid-constraint"]),
        ("podAntiAffinity", ["misplaced-field"]),
        ("antiAffinity", []),
    ],
)
def test_terms_with_no_kind_of_affinity_in_a_releases_values(repo, cache, key, found):
    term = {"labelSelector": {"matchLabels": {"a": "b"}}, "topologyKey": "kubernetes.io/hostname"}
    values = {key: {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    assert rules(repo, application(values)) == found


@pytest.mark.parametrize(("chart", "found"), [("hub", []), ("batch", STRANDED)])
def test_a_hubs_user_pods_lend_no_toleration_to_another_chart(repo, chart, found):
    shared = {"tolerations": [{"key": "dedicated", "operator": "Exists"}]}
    values = {"hub": {"scheduling": {"userPods": shared}}}
    values.setdefault(chart, {})["singleuser"] = {"nodeSelector": {"pool": "user"}}
    repo.write({"values.yaml": yaml(values)})
    assert rules(repo, node_pool("user", "dedicated=user:NoSchedule")) == found
