"""The pools that `nodes` finds in Terraform's source."""

import re

import pytest

_ADDED = re.compile(r"(.*\.)?kubernetes\.(io|azure\.com)/|eks\.amazonaws|agentpool|.*gke-nodepool")


def pools(repo, text, *more, **files):
    """Each pool by name: its own labels and its taints, as one line."""
    repo.write({"main.tf": text, **files})
    (cluster,) = repo.run("nodes", "--format", "json", *more).json["clusters"]
    return {pool["name"]: pool for pool in cluster["pools"]}


def brief(pool):
    labels = [f"{k}={v}" for k, v in pool["labels"].items() if not _ADDED.match(k)]
    taints = [f"{t['key']}={t['value']}:{t['effect']}" for t in pool["taints"]]
    return " ".join([*labels, *taints, f"{pool['min_size']}-{pool['max_size']}"])


EKS = 'source = "terraform-aws-modules/eks/aws"'
GKE = 'source = "terraform-google-modules/kubernetes-engine/google//modules/private-cluster"'
TAINT = '{ key = "k", value = true, effect = "NO_SCHEDULE" }'
CASES = {
    "eks resource": (
        """resource "aws_eks_node_group" "gpu" {
          labels = { a = 1, gone = null }
          taint {
            key    = "k"
            effect = "NO_EXECUTE"
          }
          scaling_config {
            min_size = "0"
            max_size = "4"
          }
        }""",
        {"gpu": "a=1 k=:NoExecute 0-4"},
    ),
    "eks 17": (
        f"""module "eks" {{
          {EKS}
          node_groups_defaults = {{ k8s_labels = {{ a = "1" }} }}
          node_groups = {{ x = {{ k8s_labels = {{ b = "2" }}, taints = [{TAINT}] }} }}
          worker_groups = [{{
            name               = "w"
            kubelet_extra_args = "--node-labels=c=3,d=4 --register-with-taints=t=v:NoSchedule"
          }}]
        }}""",
        {"x": "a=1 b=2 k=true:NoSchedule 1-3", "w": "c=3 d=4 t=v:NoSchedule 1-3"},
    ),
    "eks 20": (
        f"""module "eks" {{
          {EKS}
          eks_managed_node_group_defaults = {{ labels = {{ a = "1" }}, max_size = 9 }}
          eks_managed_node_groups = {{
            x   = {{ name = "named", labels = {{ b = "2" }}, taints = {{ any = {TAINT} }} }}
            y   = {{ subnet_ids = module.vpc.private_subnets }}
            off = {{ create = false }}
          }}
          self_managed_node_groups = {{
            s = {{ bootstrap_extra_args = <<-TOML
              [settings.kubernetes.node-taints]
              t = "v:NoExecute"
            TOML
            }}
          }}
          fargate_profiles = {{ f = {{ selectors = [{{ namespace = "jobs" }}] }} }}
        }}""",
        {
            "named": "b=2 k=true:NoSchedule 1-9",
            "y": "a=1 1-9",
            "s": "t=v:NoExecute 0-3",
            "f": "eks.amazonaws.com/compute-type=fargate:NoSchedule 0-None",
        },
    ),
    "bottlerocket's lists of taints": (
        f"""module "eks" {{
          {EKS}
          self_managed_node_groups = {{
            s = {{ bootstrap_extra_args = <<-TOML
              [settings.kubernetes.node-taints]
              a = ["1:NoSchedule", "1:NoExecute"]
              "b" = [
                "2:NoSchedule",
              ]
              c = "3:NoSchedule"
              [settings.kubernetes.node-labels]
              d = "true"
              n = "0"
              [settings.other]
              e = "5"
            TOML
            }}
          }}
        }}""",
        {"s": "d=true n=0 a=1:NoSchedule a=1:NoExecute b=2:NoSchedule c=3:NoSchedule 0-3"},
    ),
    "auto scaling group": (
        """resource "aws_launch_template" "t" {
          user_data = base64encode("bootstrap.sh ${var.x} --kubelet-extra-args '--node-labels=a=1'")
        }
        resource "aws_autoscaling_group" "nodes" {
          max_size = 2
          launch_template { id = aws_launch_template.t.id }
          tag {
            key   = "kubernetes.io/cluster/${var.x}"
            value = "owned"
          }
        }
        resource "aws_autoscaling_group" "bastion" {}""",
        {"nodes": "a=1 0-2"},
    ),
    "cloudposse": (
        f"""module "batch" {{
          source            = "cloudposse/eks-node-group/aws"
          kubernetes_labels = {{ a = "1" }}
          kubernetes_taints = [{TAINT}]
          max_size          = 2
        }}
        module "old" {{
          source            = "git::https://github.com/cloudposse/terraform-aws-eks-node-group.git"
          kubernetes_taints = {{ t = "v:NoSchedule" }}
        }}""",
        {"batch": "a=1 k=true:NoSchedule 0-2", "old": "t=v:NoSchedule 0-None"},
    ),
    "gke resources": (
        """resource "google_container_cluster" "c" {
          name               = "c"
          location           = "us-east1-b"
          node_locations     = ["us-east1-c"]
          initial_node_count = 1
        }
        resource "google_container_node_pool" "p" {
          name    = "spot"
          cluster = google_container_cluster.c.id
          autoscaling { max_node_count = 3 }
          node_config { spot = "true" }
        }""",
        {"default-pool": "0-None", "spot": "cloud.google.com/gke-spot=true 0-6"},
    ),
    "gke module": (
        f"""module "gke" {{
          {GKE}
          name              = "c"
          node_pools        = [{{ name = "a", total_max_count = 7 }}, {{ name = "b" }}]
          node_pools_labels = {{
            all            = {{ x = true }}
            default_values = {{ cluster_name = false }}
          }}
          node_pools_taints = {{ a = [{TAINT}] }}
        }}""",
        {"a": "node_pool=a x=true k=true:NoSchedule 0-7", "b": "node_pool=b x=true 1-None"},
    ),
    "aks module": (
        """module "aks" {
          source                       = "Azure/aks/azurerm"
          only_critical_addons_enabled = true
          node_pools = { x = { name = "user", node_count = 1, node_taints = ["t=v:NoSchedule"] } }
        }""",
        {"nodepool": "CriticalAddonsOnly=true:NoSchedule 2-2", "user": "t=v:NoSchedule 1-1"},
    ),
    "aks verified module": (
        """module "aks" {
          source      = "Azure/avm-res-containerservice-managedcluster/azurerm"
          agent_pools = { x = { name = "user", count_of = 1, node_labels = { a = "1" } } }
        }""",
        {"systempool": "3-3", "user": "a=1 1-1"},
    ),
    "digitalocean": (
        """resource "digitalocean_kubernetes_cluster" "c" {
          node_pool {
            name       = "p"
            auto_scale = true
            max_nodes  = 5
            taint {
              key    = "t"
              value  = "v"
              effect = "NoSchedule"
            }
          }
        }""",
        {"p": "doks.digitalocean.com/node-pool=p t=v:NoSchedule 0-5"},
    ),
    "linode": (
        """resource "linode_lke_node_pool" "p" {
          node_count = 2
          labels     = { a = "1" }
        }""",
        {"p": "a=1 2-2"},
    ),
    "ovh": (
        """resource "ovh_cloud_project_kube_nodepool" "p" {
          name          = "p"
          desired_nodes = 1
          template {
            metadata { labels = { a = "1" } }
            spec { taints = [{ key = "t", value = "v", effect = "NoExecute" }] }
          }
        }""",
        {"p": "a=1 nodepool=p t=v:NoExecute 1-1"},
    ),
    "scaleway": (
        """resource "scaleway_k8s_pool" "p" {
          name = "p"
          size = 1
          tags = ["noprefix=a=1", "taint=noprefix=t=v:NoSchedule"]
        }""",
        {"p": "a=1 k8s.scaleway.com/pool-name=p t=v:NoSchedule 1-1"},
    ),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_pools(repo, text, expected):
    assert {name: brief(pool) for name, pool in pools(repo, text).items()} == expected


@pytest.mark.parametrize(
    ("version", "label"), [("~> 7.5", "user"), ("8.0.0", "*"), (">= 7.0", "*")]
)
def test_a_generated_name_is_no_label(repo, version, label):
    text = f"""module "aks" {{
      source     = "Azure/aks/azurerm"
      version    = "{version}"
      node_pools = {{ x = {{ name = "user" }} }}
    }}"""
    assert pools(repo, text)["user"]["labels"]["agentpool"] == label


def test_user_data_that_the_node_completes(repo):
    text = """
        resource "aws_launch_template" "t" {
          user_data = base64encode("--node-labels=a=1,b=2$MORE")
        }
        resource "aws_autoscaling_group" "nodes" {
          tags = [{ key = "kubernetes.io/cluster/c", value = "owned" }]
          dynamic "launch_template" {
            for_each = []
            content {}
          }
          mixed_instances_policy {
            launch_template {
              launch_template_specification { launch_template_id = aws_launch_template.t.id }
              override { instance_type = "m5.large" }
            }
          }
        }
    """
    pool = pools(repo, text)["nodes"]
    assert (brief(pool), pool["open_labels"]) == ("a=1 b=* 0-None", [""])
    assert pool["labels"]["node.kubernetes.io/instance-type"] == "m5.large"


def test_a_cluster_that_was_imported_has_no_default_pool(repo):
    text = CASES["gke resources"][0].replace("initial_node_count = 1", "")
    assert list(pools(repo, text)) == ["spot"]


WEB = """
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {template: {spec: {containers: [{name: web, image: web}], nodeSelector: {a: "1"}}}}
"""


def gaps(repo, text):
    repo.write({"main.tf": text, "web.yaml": WEB})
    found = repo.run("check", "--format", "json").json["coverage"]["gaps"]
    return [(gap["kind"], gap["line"], gap["reason"]) for gap in found if gap["path"]]


def test_an_unknown_is_a_gap_only_where_it_bears_on_placement(repo):
    text = """
        variable "taints" {}
        resource "aws_eks_node_group" "x" {
          subnet_ids = data.aws_subnets.all.ids
          labels     = { a = "1" }
          dynamic "taint" {
            for_each = var.taints
            content { key = taint.value }
          }
        }
    """
    reason = "a pool's taints cannot be told: var.taints has no value"
    assert gaps(repo, text) == [("unknown-value", 1, reason)]


def test_a_taint_with_another_clouds_effect_is_a_gap(repo):
    text = CASES["eks resource"][0].replace("NO_EXECUTE", "NoExecute")
    reason = "a taint of node group gpu is not valid, so its taints are not known"
    assert gaps(repo, text) == [("unknown-value", 3, reason)]


def test_a_remote_module_with_pools_is_a_gap(repo):
    text = 'module "k" {\n  source = "acme/k8s/aws"\n  node_groups = {}\n}'
    assert gaps(repo, text) == [("not-evaluated", 1, "a remote module may make pools")]
    assert "main.tf:1: a remote module may make pools" in repo.run("nodes").err


def test_broken_hcl_is_an_error_only_where_it_declares_pools(repo):
    repo.write({"dns/main.tf": 'resource "aws_route53_zone" "x" {\n  name = \n', "web.yaml": WEB})
    assert repo.found() == []
    repo.write(
        {"eks/main.tf": '\n# Pools\nresource "aws_eks_node_group" "x" {\n  labels = { a = }\n}'}
    )
    assert repo.found() == ["eks/main.tf:3 error unreadable-file"]


def test_a_near_miss_of_a_modules_input(repo):
    text = f"""module "eks" {{
      {EKS}
      eks_managed_node_groups = {{
        x = {{ tags = {{ a = "1" }}, labels = {{ a = "1" }} }}
        y = {{ taint = [{TAINT}] }}
      }}
    }}"""
    (finding,) = repo.write({"main.tf": text, "web.yaml": WEB}).findings()
    assert (finding["rule"], finding["line"]) == ("misplaced-field", 5)
    assert "taints" in repo.run("check").out
    assert repo.run("check", "--fix", "--unsafe-fixes").status == 1
    assert repo.read("main.tf").count("taint = ") == 1


def test_what_a_self_managed_group_hides_from_the_autoscaler(repo):
    text = f"""module "eks" {{
      {EKS}
      self_managed_node_groups = {{
        x = {{ min_size = 0, bootstrap_extra_args = "--kubelet-extra-args '--node-labels=a=1'" }}
      }}
    }}"""
    repo.write({"main.tf": text, "web.yaml": WEB})
    assert [finding["rule"] for finding in repo.findings()] == ["autoscaler-cannot-see-pool"]
    tags = 'autoscaling_group_tags = { "k8s.io/cluster-autoscaler/node-template/label/a" = 1 }'
    assert repo.write({"main.tf": text.replace("min_size = 0", tags)}).found() == []


def test_more_pods_than_addresses(repo):
    text = f"""module "eks" {{
      {EKS}
      addons = {{
        vpc-cni = {{
          configuration_values = jsonencode({{ env = {{ ENABLE_PREFIX_DELEGATION = "false" }} }})
        }}
      }}
      eks_managed_node_groups = {{
        x = {{ instance_types = ["t3.small"], bootstrap_extra_args = "--max-pods=110" }}
      }}
    }}"""
    assert repo.write({"main.tf": text}).found() == ["main.tf:9 warning max-pods-above-addresses"]
