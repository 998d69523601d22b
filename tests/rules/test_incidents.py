"""Kinds of fault that commits in public repositories have fixed, and their near misses."""

import shutil

import pytest

from placement_lint.model.prose import is_slip
from tests.charts import application, chart_files
from tests.manifests import (
    TAINTED_GPU,
    deployment,
    documents,
    node_pool,
    policy,
    requesting,
    taint,
    yaml,
)

ON_ONE_NODE = {"kubernetes.io/hostname": "edge-1"}
HOST_PORT = [{"name": "main", "image": "app:1", "ports": [{"containerPort": 80, "hostPort": 80}]}]
FOR_BATCH = {"nodeSelector": {"pool": "batch"}, "tolerations": [taint("jobs=batch:NoSchedule")]}


def rules(repo, *texts):
    repo.write({"a.yaml": documents(*texts)})
    return [finding["rule"] for finding in repo.findings()]


def apart(labels, **more):
    term = {"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": labels}}
    return {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term | more]}}


def resource(api, kind, spec):
    return yaml({"apiVersion": api, "kind": kind, "metadata": {"name": "app"}, "spec": spec})


@pytest.mark.parametrize(
    ("spec", "found"),
    [
        ({"containers": HOST_PORT}, ["rollout-deadlock"]),
        ({"affinity": apart({"app": "web"})}, ["rollout-deadlock"]),
        ({"affinity": apart({"app": "web"}, matchLabelKeys=["pod-template-hash"])}, []),
        ({"affinity": apart({"app": "database"})}, []),
        ({"containers": HOST_PORT, "replicas": 2}, ["replicas-do-not-fit"]),
        ({"containers": HOST_PORT, "kind": "StatefulSet"}, []),
        ({}, []),
    ],
)
def test_a_pod_that_is_held_to_one_node_needs_no_inventory(repo, spec, found):
    assert rules(repo, deployment(nodeSelector=ON_ONE_NODE, **spec)) == found


def test_an_anti_affinity_with_another_charts_key_for_the_name(repo):
    term = apart({"app.kubernetes.io/name": "web"})
    assert rules(repo, deployment(affinity=term)) == ["selector-matches-no-pod"]
    assert rules(repo, deployment(affinity=apart({"app.kubernetes.io/name": "db"}))) == []


@pytest.mark.parametrize(
    ("chart", "values", "is_missed"),
    [
        ("datadog", {}, True),
        ("datadog", {"clusterAgent": {"tolerations": [taint("dedicated=ml:NoSchedule")]}}, True),
        ("datadog", {"agents": {"tolerations": [taint("other:NoSchedule")]}}, True),
        ("datadog", {"agents": {"tolerations": [{"operator": "Exists"}]}}, False),
        ("datadog", {"agents": {"enabled": False}}, False),
        ("fluent-bit", {"kind": "Deployment"}, False),
        ("fluent-bit", "${values}", False),
        ("velero", {}, False),
        ("velero", {"deployNodeAgent": True}, False),
        ("secrets-store-csi-driver-provider-aws", {}, True),
        ("prometheus-node-exporter", {}, False),
        ("prometheus-node-exporter", {"tolerations": [taint("other:NoSchedule")]}, True),
        ("certs", {}, False),
    ],
)
def test_the_agent_of_a_known_chart_that_is_not_downloaded(repo, chart, values, is_missed):
    found = rules(repo, TAINTED_GPU, application(values, chart))
    assert found == ["daemonset-misses-nodes"] * is_missed


@pytest.mark.parametrize(("users", "tolerated"), [(2, "other"), (1, "other"), (2, "jobs")])
def test_workloads_deployed_with_an_agent_show_a_taint(repo, users, tolerated):
    logs = deployment(
        "fluent-bit", kind="DaemonSet", tolerations=[taint(f"{tolerated}=batch:NoSchedule")]
    )
    jobs = (deployment(f"job-{number}", **FOR_BATCH) for number in range(users))
    source = {"source": {"repoURL": "https://git.example/fleet", "path": "apps"}}
    repo.write({"apps/all.yaml": documents(logs, *jobs)})
    found = rules(repo, resource("argoproj.io/v1alpha1", "Application", source))
    assert found == ["daemonset-misses-nodes"] * (users == 2 and tolerated == "other")


def test_loose_files_may_be_for_other_clusters_than_the_agents(repo):
    jobs = (deployment(name, **FOR_BATCH) for name in "ab")
    assert rules(repo, deployment("fluent-bit", kind="DaemonSet"), *jobs) == []


def test_a_slip_in_the_key_that_others_tolerate(repo):
    def agent(name, key):
        return deployment(name, kind="DaemonSet", tolerations=[taint(f"{key}=true:NoSchedule")])

    others = [agent(name, "ci.example/agents") for name in "ab"]
    assert rules(repo, *others, agent("c", "ci.example/agent")) == ["usual-toleration-missing"]
    assert rules(repo, *others, agent("c", "ci.example/builds")) == []


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("node-pool", "nodePool", True),
        ("dedicated", "dedicaetd", True),
        ("dedicated", "dedicted", True),
        ("dedicated", "dedicated", False),
        ("spark-team-a", "spark-team-b", False),
        ("spark-team", "spark-team-b", False),
        ("workers", "workers2", False),
        ("gpu", "gpus", False),
    ],
)
def test_what_a_slip_is(one, other, expected):
    assert is_slip(one, other) is is_slip(other, one) is expected


SELECTOR = {"nodeSelector": {"pool": "db"}}
TOLERATING = {"tolerations": [taint("db:NoSchedule")]}


@pytest.mark.parametrize(
    ("api", "kind", "wrong", "right"),
    [
        ("helm.toolkit.fluxcd.io/v2", "HelmRelease", SELECTOR, {"values": SELECTOR}),
        ("postgresql.cnpg.io/v1", "Cluster", SELECTOR, {"affinity": SELECTOR}),
        (
            "kafka.strimzi.io/v1beta2",
            "KafkaNodePool",
            {"storage": {"pod": TOLERATING}},
            {"template": {"pod": TOLERATING}},
        ),
        (
            "elasticsearch.k8s.elastic.co/v1",
            "Elasticsearch",
            {"nodeSets": [{"podTemplate": SELECTOR}]},
            {"nodeSets": [{"podTemplate": {"spec": SELECTOR}}]},
        ),
    ],
)
def test_a_field_beside_its_place_in_a_custom_resource(repo, api, kind, wrong, right):
    assert rules(repo, resource(api, kind, wrong)) == ["misplaced-field"]
    assert rules(repo, resource(api, kind, right)) == []


@pytest.mark.parametrize(("text", "found"), [("storage", ["warning"]), ("a=b", [])])
def test_a_charts_selector_is_no_single_word(repo, text, found):
    spec = {"values": {"agent": {"nodeSelector": text}}}
    repo.write({"a.yaml": resource("helm.toolkit.fluxcd.io/v2", "HelmRelease", spec)})
    assert [finding["severity"] for finding in repo.findings()] == found


@pytest.mark.parametrize(("line", "found"), [("DATE_LABEL", []), ("oops", ["unreadable-file"])])
def test_a_word_that_a_script_replaces_makes_a_template(repo, line, found):
    text = deployment().replace("    spec:\n", f"        {line}\n    spec:\n")
    assert rules(repo, text) == found
    assert len(repo.run("check", "--format", "json").json["coverage"]["gaps"]) == 1


def test_a_teams_own_remote_module_is_read_as_the_one_whose_inputs_it_takes(repo):
    module = """
        module "eks" {
          source = "git::https://git.example/platform/eks.git?ref=v2.0.0"
          eks_managed_node_groups = {
            gpu = {
              labels = { pool = "gpu" }
              taints = { gpu = { key = "dedicated", value = "ml", effect = "NO_SCHEDULE" } }
            }
          }
        }
    """
    repo.write({"main.tf": module})
    assert rules(repo, deployment(nodeSelector={"pool": "gpu"})) == ["no-eligible-node"]
    (gap,) = repo.run("check", "--format", "json").json["coverage"]["gaps"]
    assert gap["reason"] == "a remote module may make pools"


@pytest.mark.skipif(not shutil.which("helm"), reason="helm is not installed")
@pytest.mark.parametrize("others", [[], ["remote/metrics"]])
def test_a_chart_that_is_not_downloaded_may_read_a_shared_file(repo, others):
    releases = [
        {"name": f"r{number}", "chart": chart, "values": ["shared.yaml"]}
        for number, chart in enumerate(["./secrets", *others])
    ]
    remote = {"name": "remote", "url": "https://charts.example.com"}
    repo.write({f"secrets/{name}": text for name, text in chart_files().items()})
    repo.write({"helmfile.yaml": yaml({"repositories": [remote], "releases": releases})})
    repo.write({"shared.yaml": yaml({"collector": SELECTOR})})
    assert [f["rule"] for f in repo.findings()] == ([] if others else ["unread-value"])


@pytest.mark.skipif(not shutil.which("helm"), reason="helm is not installed")
def test_a_chart_that_holds_nothing_but_a_quota_is_rendered(repo):
    quota = policy("ResourceQuota", hard={"requests.memory": "MOST"})
    repo.write(
        {
            "tenant/Chart.yaml": chart_files()["Chart.yaml"],
            "tenant/values.yaml": "most: 1Gi",
            "tenant/templates/quota.yaml": quota.replace("MOST", "{{ .Values.most }}"),
        }
    )
    repo.write({"a.yaml": deployment(containers=requesting(memory="2Gi"))})
    assert [f["rule"] for f in repo.findings("--min-severity", "note")] == ["pods-refused"]


def test_a_backup_agent_is_needed_only_where_pods_keep_data(repo):
    velero = application({"deployNodeAgent": True}, "velero")
    there = {"nodeSelector": {"pool": "gpu"}, "tolerations": [taint("dedicated=ml:NoSchedule")]}
    volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
    assert rules(repo, TAINTED_GPU, velero, deployment(**there)) == []
    with_data = deployment(**there, volumes=volumes)
    assert rules(repo, TAINTED_GPU, velero, with_data) == ["daemonset-misses-nodes"]


@pytest.mark.parametrize(
    ("key", "values", "is_void"),
    [
        ("node.kubernetes.io/instance-type", ["SA3", "S5"], True),
        ("node.kubernetes.io/instance-type", ["SA3.MEDIUM4", "S5"], False),
        ("node.kubernetes.io/instance-type", ["cx22", "cax11"], False),
        ("karpenter.k8s.aws/instance-family", ["m6i.2xlarge"], True),
    ],
)
def test_families_and_types_are_mixed_up(repo, key, values, is_void):
    spec = {"requirements": [{"key": key, "operator": "In", "values": values}]}
    pool = resource("karpenter.sh/v1", "NodePool", {"template": {"spec": spec}})
    assert rules(repo, pool) == ["no-instance-type"] * is_void


@pytest.mark.parametrize(("value", "found"), [("system", []), ("cpu", ["no-eligible-node"])])
def test_karpenter_runs_on_a_pool_that_it_did_not_make(repo, value, found):
    assert rules(repo, node_pool("batch"), deployment(nodeSelector={"pool": value})) == found


@pytest.mark.parametrize(
    ("selector", "tolerated", "is_missed"),
    [
        ({"pool": "batch"}, "pool=batch", True),
        ({"pool": "batch"}, "jobs=batch", False),
        (ON_ONE_NODE, "storage=true", True),
        ({"pool": "batch"}, "jobs=true", False),
    ],
)
def test_one_neighbour_is_enough_for_a_taint_of_those_nodes(repo, selector, tolerated, is_missed):
    other = deployment("a", nodeSelector=selector, tolerations=[taint(f"{tolerated}:NoSchedule")])
    found = rules(repo, other, deployment(nodeSelector=selector))
    assert found == ["usual-toleration-missing"] * is_missed


def test_a_node_that_is_written_by_hand_has_its_name_as_its_hostname(repo):
    spec = {"taints": [taint("storage:NoSchedule")]}
    repo.write({"nodes.yaml": resource("v1", "Node", spec)})
    assert rules(repo, deployment(nodeSelector={"kubernetes.io/hostname": "app"})) == [
        "no-eligible-node"
    ]
    assert rules(repo, deployment(nodeSelector=ON_ONE_NODE)) == []


def test_k3s_keeps_the_master_label(repo):
    on_master = deployment(nodeSelector={"node-role.kubernetes.io/master": "true"})
    assert rules(repo, on_master) == ["deprecated-node-label"]
    assert rules(repo.write({"k3s/install.sh": "true"}), on_master) == []
