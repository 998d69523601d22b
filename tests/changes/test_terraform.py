"""Changes to Terraform that cannot be followed to the end."""

MODULE = """
module "eks" {
  source         = "terraform-aws-modules/eks/aws"
  cluster_addons = { coredns = {} }
  eks_managed_node_groups = {
    "NAME" = {
      instance_types = ["m5.large"]
    }
  }
}
"""
TAINT = '      taints = { a = { key = "a", value = "b", effect = "NO_SCHEDULE" } }\n    }\n'


def tainted(module):
    return module.replace("    }\n", TAINT, 1)


def test_a_taint_on_a_pool_that_a_variable_in_another_file_hides_is_not_checked(repo):
    module = MODULE.replace("NAME", "${var.name}")
    repo.commit({"main.tf": module, "variables.tf": 'variable "name" {}\n'})
    outcome = repo.write({"main.tf": tainted(module)}).run("check", "--since=HEAD")
    assert "Changed, but not checked:\n  main.tf: the pools of module.eks" in outcome.out


def test_a_stranded_add_on_is_told_where_its_toleration_goes(repo):
    (finding,) = (
        repo.commit({"main.tf": MODULE})
        .write({"main.tf": tainted(MODULE)})
        .findings("--since=HEAD")
    )
    assert "`configuration_values`" in finding["remedy"]
