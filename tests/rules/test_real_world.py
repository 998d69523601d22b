"""Each of these was once a false or a missed finding on a real repository."""

import shutil

import pytest

from tests.manifests import ON_GPU, TAINTED_GPU, deployment, documents, node_pool, taint, yaml


def machine_set(name, labels, taints):
    spec = {
        "metadata": {"labels": labels},
        "taints": taints,
        "providerSpec": {"value": {"zone": "a"}},
    }
    top = {
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "MachineSet",
        "metadata": {"name": name},
    }
    return yaml({**top, "spec": {"replicas": 2, "template": {"spec": spec}}})


def test_a_start_up_taint_is_not_a_dedicated_one(repo):
    repo.write(
        {
            "a.yaml": deployment(
                tolerations=[{"key": "mesh.example/not-ready", "operator": "Exists"}]
            )
        }
    )
    assert repo.found() == []


def test_a_colon_in_a_flow_scalar_is_valid(repo):
    repo.write({"a.yaml": "args: [--to=db:5432]\ntolerations: [{key: a, effect: No:Schedule}]"})
    (finding,) = repo.findings()
    assert "effect cannot be 'No:Schedule'" in finding["message"]


def test_a_tools_own_file_may_read_a_boolean_as_a_string(repo):
    text = "nodeSelector: {storage: true}"
    assert repo.write({"probe.yaml": text, "values.yaml": text}).found() == [
        "probe.yaml:1 warning invalid-constraint",
        "values.yaml:1 error invalid-constraint",
    ]


def test_a_whole_context_under_affinity_is_one_finding(repo):
    repo.write({"a.yaml": deployment(affinity={"Chart": {}, "Release": {}, "Values": {}})})
    assert repo.found() == ["a.yaml:16 error invalid-constraint"]


def test_a_role_that_one_machine_set_has_is_absent_from_the_others(repo):
    role = {"node-role.kubernetes.io/infra": ""}
    repo.write(
        {"infra.yaml": machine_set("infra", role, [{"key": "infra", "effect": "NoSchedule"}])}
    )
    repo.write(
        {"worker.yaml": machine_set("worker", {}, []), "a.yaml": deployment(nodeSelector=role)}
    )
    assert repo.found() == ["a.yaml:17 warning no-eligible-node"]


def test_linux_does_not_select_a_tainted_pool(repo):
    repo.write({"pool.yaml": node_pool("gpu", "dedicated:NoSchedule")})
    assert (
        repo.write({"a.yaml": deployment(nodeSelector={"kubernetes.io/os": "linux"})}).found() == []
    )


def test_an_operators_own_affinity_is_searched_and_not_held_to_a_pods_keys(repo):
    repo.write(
        {
            "db.yaml": """
                apiVersion: postgresql.cnpg.io/v1
                kind: Cluster
                metadata: {name: db}
                spec:
                  affinity:
                    enablePodAntiAffinity: true
                    nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: []}
                    nodeSelector: {pool: gpu}
                """,
            "pool.yaml": TAINTED_GPU,
        }
    )
    assert repo.found() == ["db.yaml:8 warning no-eligible-node"]


@pytest.mark.parametrize(
    "spot", ["example.com/spot=true", "on-spot", "lifecycle=Spot", "on-demand=true"]
)
def test_spot_nodes_are_accepted_and_not_sought(repo, spot):
    repo.write({"a.yaml": deployment(tolerations=[taint(f"{spot}:NoSchedule")])})
    assert repo.found("--select", "toleration-without-placement") == [
        "a.yaml:17 note toleration-without-placement"
    ]


def test_a_stub_node_beside_a_fragment_is_no_inventory(repo):
    stub = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a", "labels": {"b": "c"}}}
    jobs = {"apiVersion": "v1", "kind": "ConfigMap", "data": {"job": "nodeSelector: {pool: tests}"}}
    assert repo.write({"setup.yaml": documents(yaml(stub), yaml(jobs))}).found() == []


def test_the_pools_of_one_overlay_are_not_its_siblings(repo):
    repo.write({"nodes/overlays/east/pool.yaml": TAINTED_GPU, "cron/job.yaml": ON_GPU})
    repo.write({f"web/overlays/{name}/web.yaml": ON_GPU for name in ("east", "west")})
    assert repo.found() == [
        "cron/job.yaml:17 warning no-eligible-node",
        "web/overlays/east/web.yaml:17 warning no-eligible-node",
    ]


@pytest.mark.parametrize(
    ("guide", "found"),
    [
        ("```bash\nmake-pool --labels pool=batch\n```\n", []),
        ("```bash\nls\n```\nThe batch pool is gone.\n", ["a.yaml:17 warning no-eligible-node"]),
    ],
)
def test_a_guide_may_make_a_pool_by_a_command(repo, guide, found):
    repo.write({"pool.yaml": node_pool("web"), "guide.md": guide})
    assert repo.write({"a.yaml": deployment(nodeSelector={"pool": "batch"})}).found() == found


@pytest.mark.skipif(not shutil.which("helm"), reason="helm is not installed")
def test_a_chart_that_nothing_deploys_may_go_into_any_namespace(repo):
    term = {
        "labelSelector": {"matchLabels": {"app": "web"}},
        "namespaces": ["kube-system"],
        "topologyKey": "kubernetes.io/hostname",
    }
    affinity = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    template = deployment(namespace="{{ .Release.Namespace }}", affinity=affinity)
    chart = {"apiVersion": "v2", "name": "web", "version": "1.0.0"}
    repo.write({"web/Chart.yaml": yaml(chart), "web/templates/web.yaml": template})
    assert repo.found() == []
    repo.write({"web/templates/web.yaml": deployment(affinity=affinity)})
    assert [finding["rule"] for finding in repo.findings()] == ["selector-matches-no-pod"]


def test_a_label_in_doubt_does_not_hide_that_a_tainted_pool_is_named(repo):
    size = {"node.kubernetes.io/instance-type": "m7g.large"}
    repo.write({"pool.yaml": TAINTED_GPU, "unnamed.yaml": deployment("a", nodeSelector=size)})
    repo.write({"named.yaml": deployment(nodeSelector={"pool": "gpu", **size})})
    assert repo.found() == ["named.yaml:17 warning no-eligible-node"]


@pytest.mark.parametrize(
    ("key", "found"), [("antiAffinity", 0), ("enableNodeAffinity", 0), ("podAntiAfinity", 1)]
)
def test_a_word_more_or_less_is_a_charts_own_field(repo, key, found):
    repo.write({"values.yaml": f"affinity: {{{key}: {{a: b}}, nodeAffinity: {{}}}}"})
    assert len(repo.found()) == found


@pytest.mark.parametrize(
    "text",
    [
        deployment(taints=[taint("dedicated:NoSchedule")]),
        TAINTED_GPU.replace("    spec:\n      taints:", "    taints:").replace(
            "      nodeClassRef", "    spec:\n      nodeClassRef"
        ),
    ],
)
def test_taints_in_a_pod_or_one_level_too_high(repo, text):
    assert [f["rule"] for f in repo.write({"a.yaml": text}).findings()] == ["misplaced-field"]


def test_taints_in_a_volume_are_no_misspelled_tolerations(repo):
    repo.write({"a.yaml": "apiVersion: v1\nkind: PersistentVolume\nspec: {taints: [{key: a}]}"})
    assert repo.found() == []


def test_values_may_lie_over_those_of_a_chart_in_another_folder(repo):
    own = "builder: {api: {nodeSelector: {pool: gpu}}}"
    repo.write({"pool.yaml": node_pool("gpu", "ml=true:NoSchedule"), "config/prod.yaml": own})
    assert repo.found() == ["config/prod.yaml:1 warning no-eligible-node"]
    defaults = "builder: {api: {tolerations: [{key: ml, operator: Exists}]}}"
    assert repo.write({"charts/hub/values.yaml": defaults}).found() == []


@pytest.mark.parametrize(
    ("path", "key", "warned"),
    [
        ("values.yaml", "nvidia.com/gpu.present", False),
        ("device-plugin/values.yaml", "accelerated", False),
        ("values.yaml", "accelerated", True),
    ],
)
def test_the_chart_of_a_devices_agent_tolerates_its_taint(repo, path, key, warned):
    pool = node_pool("gpu", "nvidia.com/gpu:NoSchedule", **{key: "true"})
    repo.write({"pool.yaml": pool, path: f"nodeSelector: {{{key}: 'true'}}"})
    assert bool(repo.found()) == warned
