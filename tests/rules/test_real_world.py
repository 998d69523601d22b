"""Each of these was once a false or a missed finding on a real repository."""

from tests.manifests import deployment, node_pool, yaml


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
