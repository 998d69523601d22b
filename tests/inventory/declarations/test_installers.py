"""Nodes that a script, an installer's config or Ansible's variables make."""

import pytest

from tests.manifests import ON_GPU, deployment, requesting, taint

TOLERANT = deployment(nodeSelector={"pool": "gpu"}, tolerations=[taint("dedicated=ml:NoSchedule")])
GCLOUD = "gcloud beta container node-pools create gpu --cluster shop --node-labels=pool=gpu"
SETTINGS = "node-label: [pool=gpu], node-taint: ['dedicated=ml:NoSchedule']"
TAINTED_GPU_POOLS = {
    "gke.sh": f"{GCLOUD} \\\n  --node-taints dedicated=ml:NoSchedule # --spot\n",
    "crlf.sh": f"{GCLOUD} \\\r\n  --node-taints dedicated=ml:NoSchedule\r\n",
    "constant.sh": f'export TAINT="dedicated=ml"\n{GCLOUD} --node-taints="${{TAINT}}:NoSchedule"\n',
    "Makefile": f"TEAM := ml\npool:\n\t{GCLOUD} --node-taints=dedicated=$(TEAM):NoSchedule\n",
    "aks.sh": "az aks nodepool add -n gpu --labels a=b pool=gpu "
    "--node-taints dedicated=ml:NoSchedule && echo done\n",
    "k3s/config.yaml": f"{{{SETTINGS}}}\n",
    "group_vars/worker/k3s.yml": f"k3s_agent: {{{SETTINGS}}}\n",
    "host_vars/gpu-1.yml": "node_labels: {pool: gpu}\nnode_taints: ['dedicated=ml:NoSchedule']\n",
    "cluster.yml": """
        nodes:
          - {address: 10.0.0.1, role: [controlplane, etcd]}
          - address: 10.0.0.2
            role: [worker]
            labels: {pool: gpu}
            taints: [{key: dedicated, value: ml, effect: NoSchedule}]
          - address: 10.0.0.3
            role:
              - controlplane
        """,
    "kube.tf": """
        module "kube" {
          source = "kube-hetzner/kube-hetzner/hcloud"
          agent_nodepools = [{
            name = "gpu", server_type = "cx43", count = 1
            labels = ["pool=gpu"], taints = ["dedicated=ml:NoSchedule"]
          }]
        }
        """,
}


@pytest.mark.parametrize("name", TAINTED_GPU_POOLS)
def test_the_labels_and_taints_are_read(repo, name):
    repo.write({name: TAINTED_GPU_POOLS[name], "web.yaml": ON_GPU})
    (finding,) = repo.findings()
    assert finding["rule"] == "no-eligible-node"
    assert name in [place["path"] for place in finding["related"]]
    assert repo.write({"web.yaml": TOLERANT}).found() == []


def test_a_config_goes_by_its_folder(repo):
    repo.write({"gpu-1/config.yaml": TAINTED_GPU_POOLS["k3s/config.yaml"]})
    assert "node config gpu-1 " in repo.run("nodes").out


def test_a_staged_script_reports_what_it_strands_and_is_not_read_as_yaml(repo):
    script = TAINTED_GPU_POOLS["gke.sh"] + "echo 'tolerations: [' }\n: a: b\n"
    repo.write({"gke.sh": script, "web.yaml": ON_GPU})
    assert repo.found("--context=.", "gke.sh") == ["web.yaml:17 warning no-eligible-node"]


@pytest.mark.parametrize(
    "script",
    [
        f"# {GCLOUD} --node-taints=dedicated=ml:NoSchedule",
        f"echo {GCLOUD} --node-taints=dedicated=ml:NoSchedule",
        f"{GCLOUD} --node-taints=$TAINTS",
        f"T=a\nif x; then\n  T=b\nfi\n{GCLOUD} --node-taints=dedicated=$T:NoSchedule",
        f"{GCLOUD}; other --node-taints=dedicated=ml:NoSchedule",
        "gcloud container node-pools create",
        "gcloud container node-pools create 'gpu",
    ],
)
def test_what_a_script_does_not_settle_draws_nothing(repo, script):
    assert repo.write({"make.sh": script + "\n", "web.yaml": ON_GPU}).found() == []


def test_eksctl_labels_a_group(repo):
    script = "eksctl create nodegroup --cluster=shop --name=ml --node-labels=pool=gpus\n"
    repo.write({"make.sh": script, "web.yaml": ON_GPU})
    assert "pool=gpus" in repo.run("nodes", ".").out


def test_a_command_shows_nothing_of_the_other_pools(repo):
    large = deployment("large", containers=requesting(memory="9Gi"))
    elsewhere = deployment(nodeSelector={"cloud.google.com/gke-nodepool": "default-pool"})
    script = f"{GCLOUD} --machine-type e2-standard-2\n"
    assert repo.write({"make.sh": script, "a.yaml": large, "b.yaml": elsewhere}).found() == []


def test_a_k0s_controller_is_no_node(repo):
    hosts = "[{role: controller, hostname: brain}, {role: worker, hostname: arm}]"
    text = f"apiVersion: k0sctl.k0sproject.io/v1beta1\nkind: Cluster\nspec: {{hosts: {hosts}}}\n"
    printed = repo.write({"k0sctl.yaml": text}).run("nodes", ".").out
    assert "k0s host arm" in printed
    assert "brain" not in printed
