"""Which folders are roots, and which values each is run with."""

ROOT = """
    variable "size" { default = 0 }
    variable "name" { default = "" }
    resource "thing" "x" { a = "${var.name}${var.size}" }
"""


def test_the_files_that_terraform_loads_itself(values):
    files = {
        "main.tf": ROOT,
        "terraform.tfvars": 'size = 1\nname = "n"',
        "b.auto.tfvars": "size = 2",
    }
    assert values(files) == {".": "n2"}


def test_each_var_file_is_an_environment_and_the_defaults_are_none(values):
    files = {
        "eks/main.tf": ROOT,
        "envs/prod.tfvars": "size = 1",
        "envs/dev.tfvars.json": '{"size": 2}',
    }
    assert values(files | {"envs/example.tfvars": "size = 3"}) == {
        "eks (dev)": "2",
        "eks (prod)": "1",
    }


def test_a_var_file_goes_to_the_root_that_has_its_variables(values):
    files = {
        "eks/main.tf": ROOT,
        "db/main.tf": 'variable "name" {}\nvariable "engine" {}',
        "dns/main.tf": 'variable "name" {}',
        "dns/test.tfvars": 'name = "zone"',
        "vars/prod-cdn.tfvars": "",
        "vars/prod-db.tfvars": 'name = "d"\nengine = "pg"',
        "vars/prod-eks.tfvars": 'name = "e"\nsize = 1',
    }
    assert values(files) == {"eks (prod-eks)": "e1"}


def test_one_var_file_for_several_roots(values):
    files = {
        "eks/main.tf": ROOT,
        "db/main.tf": 'variable "engine" {}\nvariable "disk" {}',
        "prod.tfvars": 'size = 1\nengine = "pg"\ndisk = 2',
    }
    assert values(files) == {"eks (prod)": "1"}


def test_layers_by_name_and_by_folder(values):
    files = {
        "roots/eks/main.tf": ROOT,
        "vars/common.tfvars": 'name = "all"\nsize = 9',
        "vars/prod/common.tfvars": 'name = "p"',
        "vars/prod/eks.tfvars": "size = 1",
        "vars/dev/eks.tfvars": "size = 2",
    }
    assert values(files) == {"roots/eks (dev)": "all2", "roots/eks (prod)": "p1"}


def test_files_that_are_no_environments(values):
    files = {
        "main.tf": ROOT,
        "east.tfvars": "size = 1",
        "west.tfvars": "size = 2",
        "north.tfvars": "# The defaults.",
        "naming.tfvars": 'name = "n"',
        "secrets.tfvars": "size = 7",
        "backend.tfvars": 'name = "state"',
        "tests/small.tfvars": "size = 8",
    }
    assert values(files) == {". (east)": "n1", ". (west)": "n2", ". (north)": "n7"}


def test_layers_that_a_makefile_shows(values):
    files = {
        "main.tf": ROOT,
        "Makefile": "plan:\n\ttofu plan -var-file=account.tfvars \\\n\t  -var-file=$(ENV).tfvars\n",
        "account.tfvars": 'name = "a"',
        "east.tfvars": "size = 1",
    }
    assert values(files) == {". (east)": "a1"}


def test_called_modules_and_libraries_are_no_roots(values):
    files = {
        "live/main.tf": 'module "m" {\n  source = "../shared"\n  size = 5\n}',
        "shared/main.tf": ROOT,
        "modules/idle/main.tf": ROOT,
    }
    assert values(files) == {"live": "5"}


def test_a_call_in_a_comment_is_none(values):
    call = 'module "m" {\n  # source = "../eks"\n  source = "acme/eks/aws"\n}'
    assert values({"old/main.tf": call, "eks/main.tf": ROOT}) == {"eks": "0"}


def test_workspaces_that_the_code_expects(values):
    text = """
        locals {
          env   = terraform.workspace
          sizes = { live = 9, default = 1 }
        }
        resource "thing" "x" {
          a = terraform.workspace == "ci" ? 0 : lookup(local.sizes, local.env, 1)
        }
    """
    assert values({"main.tf": text}) == {". (ci)": 0, ". (live)": 9}


def test_a_workspace_is_not_taken_for_the_default(values):
    assert values({"main.tf": 'resource "thing" "x" { a = terraform.workspace }'}) == {".": None}


def test_terragrunt(values):
    unit = """
        include "root" { path = find_in_parent_folders("root.hcl") }
        terraform { source = "${get_repo_root()}/modules//eks" }
        inputs = { size = SIZE }
    """
    files = {
        "modules/eks/main.tf": ROOT,
        "root.hcl": """
            locals { env = read_terragrunt_config(find_in_parent_folders("env.hcl")) }
            inputs = { name = local.env.locals.name, size = 9 }
            terraform {
              extra_arguments "more" { optional_var_files = ["${get_terragrunt_dir()}/x.vars"] }
            }
        """,
        "prod/env.hcl": 'locals { name = "p" }',
        "prod/eks/terragrunt.hcl": unit.replace("SIZE", "1"),
        "prod/edge/terragrunt.hcl": unit.replace("SIZE", "1"),
        "prod/edge/x.vars": "size = 2",
        "prod/open/terragrunt.hcl": unit.replace("SIZE", 'get_env("SIZE", 1)'),
    }
    assert values(files) == {"prod/eks": "p1", "prod/edge": "p2", "prod/open": None}
