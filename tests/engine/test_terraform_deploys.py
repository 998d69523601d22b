"""What Terraform deploys is judged, at the line that a person would edit."""

import shutil

import pytest

from tests.charts import CHARTS, cached_chart
from tests.manifests import deployment, node_pool
from tests.render.conftest import TEMPLATE

POOLS = {
    "pools.yaml": """
        kind: PlacementLintPools
        version: 1
        complete: true
        pools:
          - {name: general, labels: {pool: general}}
          - {name: gpu, labels: {pool: gpu}, taints: ["gpu:NoSchedule"]}
        """
}
REMOTE = 'name = "web"\nrepository = "https://example.invalid"\nchart = "web"\n'
TOLERATIONS = 'tolerations = [{ key = "gpu", operator = "Exists" }]'
CHART = {
    "chart/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0",
    "chart/values.yaml": "replicas: 1",
    "chart/templates/web.yaml": TEMPLATE,
}
needs_helm = pytest.mark.skipif(not shutil.which("helm"), reason="helm is not on PATH")


def release(body, chart=REMOTE):
    """The body starts on line 2."""
    return f'resource "helm_release" "web" {{\n{body}\n{chart}}}\n'


def found(repo, files, *arguments):
    return repo.write(POOLS | files).found(*arguments)


def gaps(repo):
    listed = repo.run("check", "--format=json").json["coverage"]["gaps"]
    return [(gap["kind"], f"{gap['path']}:{gap['line']}") for gap in listed]


@pytest.mark.parametrize("mode", ["auto", "never"])
@pytest.mark.parametrize(
    ("body", "line"),
    [
        ('values = [yamlencode({\nnodeSelector = {\npool = "gpu"\n}\n})]', 4),
        ('values = [jsonencode({\nnodeSelector = {\npool = "gpu"\n}\n})]', 4),
        ("values = [<<-EOT\n  nodeSelector:\n    pool: gpu\n  EOT\n]", 4),
        ('set {\nname = "nodeSelector.pool"\nvalue = "gpu"\n}', 4),
        ('set = [{\nname = "nodeSelector.pool"\nvalue = "gpu"\n}]', 4),
    ],
)
def test_ways_of_giving_values(repo, body, line, mode):
    findings = found(repo, {"main.tf": release(body)}, "--render", mode)
    assert findings == [f"main.tf:{line} warning no-eligible-node"]


def test_layers_merge_in_the_providers_order(repo):
    body = f"""
        set = [{{ name = "nodeSelector.pool", value = "gpu" }}]
        values = [file("values.yaml"), yamlencode({{ {TOLERATIONS} }})]
        """
    assert (
        found(repo, {"main.tf": release(body), "values.yaml": "nodeSelector: {pool: gone}"}) == []
    )


@pytest.mark.parametrize(
    "setting",
    [
        'set = [{ name = "tolerations[0].operator", value = "Exists" }]',
        'set = [{ name = "tolerations", value = "[{operator: Exists}]", type = "literal" }]',
        'set = [{ name = "tolerations[0].key", value = var.absent }]',
    ],
)
def test_tolerations_from_set(repo, setting):
    values = 'values = ["nodeSelector: {pool: gpu}"]\n'
    findings = found(repo, {"main.tf": release(values + setting)})
    assert not [finding for finding in findings if "no-eligible-node" in finding]


def test_set_list(repo):
    term = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"
    item = f"{term}.nodeSelectorTerms[0].matchExpressions[0]"
    body = f"""set_list = [{{ name = "{item}.values", value = ["a", "POOL"] }}]
        set = [{{ name = "{item}.key", value = "pool" }},
               {{ name = "{item}.operator", value = "In" }}]
        """
    assert found(repo, {"main.tf": release(body.replace("POOL", "general"))}) == []
    assert "no-eligible-node" in found(repo, {"main.tf": release(body)})[0]
    assert found(repo, {"main.tf": release(body.replace('"POOL"', "var.absent"))}) == []


def test_a_template_is_judged_once_for_each_environment(repo):
    files = {
        "main.tf": 'variable "pool" {}\n'
        + release('values = [templatefile("values.tftpl", { pool = var.pool })]'),
        "values.tftpl": '%{ if pool == "" }\nnodeSelector: {pool: gone}\n%{ else }\n'
        "nodeSelector:\n  pool: ${pool}\n%{ endif }\n",
        "dev.tfvars": 'pool = "general"',
        "prod.tfvars": '# prod\npool = "gpu"',
    }
    assert found(repo, files) == ["prod.tfvars:2 warning no-eligible-node"]
    assert [kind for kind, _ in gaps(repo)] == ["remote-chart"]


@pytest.mark.parametrize(
    "layer",
    [
        "data.vault_secret.a.text",
        'yamlencode(merge({ nodeSelector = { pool = "gpu" } }, data.vault_secret.a.data))',
    ],
)
def test_what_an_unknown_layer_may_add_is_not_missing(repo, layer):
    main = release(f'values = ["nodeSelector: {{pool: gpu}}",\n{layer}]')
    assert found(repo, {"main.tf": main + 'data "vault_secret" "a" {}'}) == []
    assert ("unknown-value", "main.tf:3") in gaps(repo)


@needs_helm
def test_a_local_chart_is_rendered(repo):
    body = 'values = [yamlencode({\nnodeSelector = { pool = "gpu" }\nreplicas = var.absent\n})]'
    files = CHART | {"infra/main.tf": release(body, 'chart = "${path.module}/../chart"\n')}
    (finding,) = repo.write(POOLS | files).findings()
    assert (finding["path"], finding["line"], finding["severity"]) == ("infra/main.tf", 3, "error")
    assert finding["message"].endswith("Affects chart via helm_release.web.")


def test_the_remedy_is_in_the_syntax_of_the_file(repo):
    def report(body):
        return repo.write(POOLS | {"main.tf": release(body)}).run("check").out

    assert 'key      = "gpu"' in report(
        'values = [yamlencode({ nodeSelector = { pool = "gpu" } })]'
    )
    assert "- key: gpu" in report("values = [<<-EOT\n  nodeSelector: {pool: gpu}\n  EOT\n]")


def test_a_file_keeps_its_baseline_entry_and_its_fix(repo):
    repo.write({"web.yaml": deployment(tolerations=[{"key": "a", "operator": "exists"}])})
    repo.run("check", "--write-baseline", "../baseline.json")
    repo.write({"main.tf": 'resource "kubectl_manifest" "a" { yaml_body = file("web.yaml") }'})
    assert repo.found("--baseline", "../baseline.json") == []
    assert repo.run("check", "--format=json").json["summary"]["workloads"] == 1
    repo.run("check", "--fix", "--unsafe-fixes")
    assert "operator: Exists" in repo.read("web.yaml")


@pytest.mark.parametrize(
    "documents",
    [
        'data "kubectl_path_documents" "a" {\npattern = "${path.module}/k8s/*.tftpl"\n'
        'vars = { pool = "cpu" }\n}\nlocals { all = data.kubectl_path_documents.a.manifests }',
        'data "kubectl_file_documents" "a" {\n'
        'content = templatefile("k8s/a.tftpl", { pool = "cpu" })'
        "\n}\nlocals { all = toset(data.kubectl_file_documents.a.documents) }",
        'data "template_file" "a" {\ntemplate = file("k8s/a.tftpl")\nvars = { pool = "cpu" }\n}\n'
        "locals { all = { for i, d in provider::kubernetes::manifest_decode_multi(\n"
        "data.template_file.a.rendered) : i => yamlencode(d) } }",
    ],
)
def test_karpenter_pools_from_a_file_of_documents(repo, documents):
    applied = 'resource "kubectl_manifest" "a" {\nfor_each = local.all\nyaml_body = each.value\n}\n'
    text = node_pool("${pool}") + "---\n" + deployment(nodeSelector={"pool": "gpu"})
    repo.write({"main.tf": applied + documents, "k8s/a.tftpl": text.replace('"', "")})
    (finding,) = repo.findings("--complete-inventory", "--render=never")
    assert (finding["path"], finding["severity"]) == ("k8s/a.tftpl", "error")
    assert "NodePool cpu" in finding["message"]


def test_an_application_leads_to_the_values_that_were_filled_in(repo):
    application = """
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: web}
        spec:
          source:
            repoURL: https://example.invalid
            chart: web
            helm:
              values: |
                ${values}
        """
    main = """
        resource "kubectl_manifest" "web" {
          yaml_body = templatefile("app.yaml", {
            values = indent(8, yamlencode(yamldecode(file("values.yaml"))))
          })
        }
        """
    files = {
        "main.tf": main,
        "app.yaml": application,
        "values.yaml": "a: b\nnodeSelector: {pool: gpu}",
    }
    assert found(repo, files) == ["values.yaml:2 warning no-eligible-node"]
    assert [kind for kind, _ in gaps(repo)] == ["remote-chart"]


def test_kubernetes_manifest(repo):
    main = """
        resource "kubernetes_manifest" "web" {
          manifest = {
            apiVersion = "v1"
            kind       = "Pod"
            metadata   = { name = "web-${var.absent}" }
            spec = {
              containers   = [{ name = "a", image = var.absent }]
              nodeSelector = { pool = "gpu" }
            }
          }
        }
        """
    assert found(repo, {"main.tf": main}) == ["main.tf:8 error no-eligible-node"]


TYPED = """
    resource "kubernetes_deployment_v1" "web" {
      metadata { name = "web" }
      spec {
        replicas = "2"
        selector { match_labels = { app = "web" } }
        template {
          metadata { labels = { app = "web" } }
          spec {
            affinity {
              node_affinity {
                required_during_scheduling_ignored_during_execution {
                  node_selector_term {
                    match_expressions {
                      key      = "pool"
                      operator = "In"
                      values   = ["gpu", 1]
                    }
                  }
                }
              }
            }
            topology_spread_constraint {
              topology_key = "kubernetes.io/hostname"
              label_selector { match_labels = { app = "web" } }
            }
            container {
              name  = "web"
              image = "web"
            }
            # more
          }
        }
      }
    }
    """


def test_typed_workload(repo):
    assert found(repo, {"main.tf": TYPED}) == ["main.tf:13 error no-eligible-node"]
    assert "toleration {\n" in repo.run("check").out
    repo.run("check", "--fix", "--unsafe-fixes")
    assert "tolerat" not in repo.read("main.tf")


@pytest.mark.parametrize(
    "more",
    [
        'toleration {\nkey = "gpu"\nvalue = ""\neffect = "NoSchedule"\ntoleration_seconds = ""\n}',
        'dynamic "toleration" {\nfor_each = var.absent\ncontent { key = toleration.value }\n}',
    ],
)
def test_typed_tolerations(repo, more):
    assert found(repo, {"main.tf": TYPED.replace("# more", more)}) == []


@pytest.mark.parametrize(
    ("source", "inputs", "title"),
    [
        (
            "terraform-aws-modules/eks/aws",
            "addons = { coredns = { configuration_values = VALUES } }",
            'module.a["coredns"]',
        ),
        ("aws-ia/eks-blueprints-addon/aws", 'chart = "web"\nvalues = [VALUES]', "module.a"),
        (
            "aws-ia/eks-blueprints-addons/aws",
            "enable_vpa = true\nvpa = { values = [VALUES] }\nvelero = { values = [VALUES] }",
            'module.a["vpa"]',
        ),
    ],
)
def test_public_modules(repo, source, inputs, title):
    values = 'locals { a = jsonencode({ nodeSelector = { pool = "gpu" } }) }\n'
    call = f'module "a" {{\nsource = "{source}"\n{inputs.replace("VALUES", "local.a")}\n}}\n'
    (finding,) = repo.write(POOLS | {"main.tf": values + call}).findings()
    assert (finding["line"], finding["message"].partition(" fits")[0]) == (1, title)


def test_the_remedy_for_a_set_says_where_its_values_go(repo):
    main = release('set = [{ name = "controller.nodeSelector.pool", value = "gpu" }]')
    out = repo.write(POOLS | {"main.tf": main}).run("check").out
    assert "with `yamlencode`: controller = { tolerations = [" in " ".join(out.split())


def test_an_add_on_may_tolerate_what_its_chart_does(repo):
    pools = {"pools.yaml": POOLS["pools.yaml"].replace("gpu:No", "CriticalAddonsOnly:No")}
    values = 'configuration_values = jsonencode({ nodeSelector = { pool = "gpu" }, MORE })'
    main = f'resource "aws_eks_addon" "dns" {{\naddon_name = "coredns"\n{values}\n}}'
    assert found(repo, pools | {"main.tf": main.replace("MORE", "")}) == []
    assert found(repo, pools | {"main.tf": main.replace("MORE", "tolerations = []")}) != []


def test_a_new_taint_names_the_release_that_it_strands(repo):
    group = """
        resource "aws_eks_node_group" "gpu" {
          labels = { pool = "gpu" }
          # more
        }
        """
    web = release('values = [yamlencode({ nodeSelector = { pool = "gpu" } })]')
    taint = 'taint {\nkey = "gpu"\neffect = "NO_SCHEDULE"\n}'
    repo.commit({"eks.tf": group, "web.tf": web}).write({"eks.tf": group.replace("# more", taint)})
    outcome = repo.run("check", "--since=HEAD")
    assert outcome.status == 1
    assert "helm_release.web fits no known node" in outcome.out
    assert "--> eks.tf:" in outcome.out.split("\n")[1]
    assert "\n  - helm_release.web  web.tf:2:" in outcome.out
    assert "No file that bears" not in outcome.out


def test_a_device_plugin_may_tolerate_its_device(repo):
    pools = POOLS["pools.yaml"].replace("{pool: gpu}", "{gpu.present: a}")
    main = release('values = ["nodeSelector: {gpu.present: a}"]')
    assert found(repo, {"pools.yaml": pools, "main.tf": main}) == []


def test_a_config_map_hands_values_to_flux(repo):
    flux = """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: web}
        spec:
          chart: {spec: {chart: web, sourceRef: {kind: HelmRepository, name: a}}}
          valuesFrom: [{kind: ConfigMap, name: web}]
        """
    main = """
        resource "kubernetes_config_map_v1" "web" {
          metadata { name = "web" }
          data = {
            "values.yaml" = yamlencode({
              host         = var.absent
              nodeSelector = { pool = "gpu" }
            })
          }
        }
        """
    assert found(repo, {"main.tf": main, "web.yaml": flux}) == [
        "main.tf:6 warning no-eligible-node"
    ]
    assert [kind for kind, _ in gaps(repo)] == ["remote-chart"]


@needs_helm
def test_a_downloaded_chart_is_rendered(repo, cache):
    chart = f'name = "certs"\nrepository = "{CHARTS}"\nchart = "certs"\nversion = "1.0.0"\n'
    body = 'values = [yamlencode({\nwebhook = { nodeSelector = { pool = "gpu" } }\n})]'
    repo.write(POOLS | {"main.tf": release(body, chart)})
    assert f"certs 1.0.0 from {CHARTS}" in repo.run("download", "--dry-run").out
    cached_chart()
    assert repo.found() == ["main.tf:3 error no-eligible-node"]
    assert "webhook = { tolerations = [" in " ".join(repo.run("check").out.split())


def test_the_hook_follows_each_file_that_a_release_is_made_of(repo):
    files = {
        "main.tf": release('values = [templatefile("values.tftpl", { pool = var.pool })]'),
        "variables.tf": 'variable "pool" {}',
        "values.tftpl": "nodeSelector:\n  pool: ${pool}",
        "prod.tfvars": 'pool = "gpu"',
    }
    for staged in files:
        findings = found(repo, files, "--context=.", staged)
        assert findings == ["prod.tfvars:1 warning no-eligible-node"], staged


@pytest.mark.parametrize(
    ("key", "stranded"), [("dedicated", ["coredns"]), ("CriticalAddonsOnly", [])]
)
def test_a_taint_on_the_only_group_strands_the_add_ons_that_are_no_agents(repo, key, stranded):
    main = """
        module "eks" {
          source = "terraform-aws-modules/eks/aws"
          addons = { coredns = {}, vpc-cni = { configuration_values = "env: {}" } }
          eks_managed_node_groups = { a = { taints = {} } }
        }
        """
    tainted = main.replace("taints = {}", f'taints = [{{ key = "{key}", effect = "NO_SCHEDULE" }}]')
    findings = repo.commit({"main.tf": main}).write({"main.tf": tainted}).findings("--since=HEAD")
    assert [f["message"].split()[2] for f in findings] == [f"kube-system/{n}" for n in stranded]
    assert all(place["path"] == "main.tf" for f in findings for place in f["related"])


@needs_helm
def test_a_chart_with_a_slash_is_not_sought_in_a_local_repository(repo):
    main = release("", 'name = "web"\nrepository = "./unused"\nchart = "./chart"\n')
    assert gaps(repo.write(POOLS | CHART | {"main.tf": main})) == []


def test_copies_of_an_unknown_manifest_are_one_gap_that_nodes_would_not_close(repo):
    main = 'resource "kubectl_manifest" "a" {\ncount = 3\nyaml_body = data.http.a.body\n}'
    (gap,) = repo.write({"main.tf": main}).run("check", "--format=json").json["coverage"]["gaps"]
    assert "--nodes" not in gap["remedy"]


@pytest.mark.parametrize(("chart", "workloads"), [("web", 1), ("web-crds", 0)])
def test_a_chart_of_crds_is_no_workload(repo, chart, workloads):
    main = release("", REMOTE.replace('chart = "web"', f'chart = "{chart}"'))
    outcome = repo.write(POOLS | {"main.tf": main}).run("check", "--format=json")
    assert outcome.json["coverage"]["workloads"] == workloads


@needs_helm
def test_a_public_module_gives_its_chart_the_clusters_name(repo, cache):
    asking = '# {{ required "a name" .Values.clusterName }}\n' + TEMPLATE
    cached_chart(
        {n.removeprefix("chart/"): t for n, t in CHART.items()} | {"templates/web.yaml": asking},
        "web",
    )
    main = f"""
        module "a" {{
          source = "aws-ia/eks-blueprints-addons/aws"
          cluster_name = module.eks.cluster_name
          enable_aws_load_balancer_controller = true
          aws_load_balancer_controller = {{
            repository = "{CHARTS}", chart = "web", chart_version = "1.0.0"
          }}
        }}
        """
    out = repo.write(POOLS | {"main.tf": main}).run("check").out
    assert "1 of 1 workload" in out and "failed-build" not in out
