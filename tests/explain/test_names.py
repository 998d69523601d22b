import pytest


@pytest.mark.parametrize("name", ["ingress", "helm_release.ingress", "controller"])
def test_a_terraform_release_goes_by_its_name_its_address_or_its_component(repo, project, name):
    outcome = repo.run("explain", project / "examples/eks", "--workload", name, "--format=json")
    (workload,) = outcome.json["workloads"]
    assert workload["name"].endswith("controller")
