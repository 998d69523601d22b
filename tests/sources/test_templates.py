"""A team's own template is read for its literal parts."""

import pytest

from placement_lint.sources.templates.variants import MOST_BRANCHES
from tests.manifests import deployment

POOLS = """
    kind: PlacementLintPools
    version: 1
    complete: true
    pools:
      - {name: general, labels: {pool: general}}
      - {name: gpu, labels: {pool: gpu}, taints: ["gpu:NoSchedule"]}
    """
GPU = "      nodeSelector: {pool: gpu}\n"
TOLERATION = "      - {key: gpu, operator: Exists}\n"
TOLERATIONS = "      tolerations:\n" + TOLERATION
SYNTAXES = {
    "web.yaml": ("{{- if .A }}", "{{- else }}", "{{- end }}", '{{ index .B "c: d" }}'),
    "web.yaml.j2": ("{% if a %}", "{% else %}", "{% endif %}", "{{ b | default('c: d') }}"),
    "web.yml.j2": ("#% if a %#", "#% else %#", "#% endif %#", "#{ b }#"),
    "web.tftpl": ("%{ if a ~}", "%{ else ~}", "%{ endif ~}", '${b ? "c" : "d"}'),
}


def workload(lines):
    """The first of the lines is line 16."""
    return deployment().replace("      containers:", lines + "      containers:")


def found(repo, text, name="web.yaml"):
    repo.write({"pools.yaml": POOLS, name: text.encode()})
    return [
        f"{f['line']}:{f['column']} {f['severity']} {f['rule']}"
        for f in repo.findings()
        if f["severity"] != "note"
    ]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("name", SYNTAXES)
def test_each_branch_is_judged_at_its_true_place(repo, name, ending):
    start, otherwise, end, expression = SYNTAXES[name]
    line = f"      tolerations: [{{key: {expression}, operator: Exist}}]\n"
    text = workload(f"{start}\n      nodeSelector: {{pool: gone}}\n{otherwise}\n{line}{end}\n")
    assert found(repo, text.replace("\n", ending), name) == [
        "17:22 warning no-eligible-node",  # That branch may never be taken.
        f"19:{line.index('operator') + 1} error invalid-toleration",
    ]


def test_what_no_branch_can_mend_is_an_error(repo):
    text = workload(GPU + "{{ if .A }}\n      serviceAccountName: {{ .B }}\n{{ end }}\n")
    assert found(repo, text) == ["16:22 error no-eligible-node"]


@pytest.mark.parametrize(
    "more",
    [
        "{{ if .A }}\n" + TOLERATIONS + "{{ end }}\n",
        "      tolerations:\n{{ if .A }}\n" + TOLERATION + "{{ end }}\n",
        "      tolerations:\n      - {key: a, operator: Exists}\n{{ toYaml .A | indent 6 }}\n",
        "      tolerations:\n{{ range .A }}\n      - {key: {{ . }}, operator: Exists}\n{{ end }}\n",
        "      tolerations: {{- toYaml .A | nindent 8 }}\n        - {key: a, operator: Exists}\n",
        "      ${indent(6, yamlencode(more))}\n",
        "{% include 'more.yaml' %}\n",
        "      {{ if .A }}tolerations: [{key: gpu, operator: Exists}]{{ end }}\n",
    ],
)
def test_what_a_template_may_add_is_not_missing(repo, more):
    assert found(repo, workload(GPU + more), "web.yaml.tpl") == []
    assert repo.run("check", "--format=json").json["summary"]["workloads"] == 1


def test_lines_added_elsewhere_hide_nothing(repo):
    text = workload(GPU) + "{{ toYaml .Sidecars | indent 8 }}\n"
    assert found(repo, text) == ["16:22 error no-eligible-node"]


def test_conditionals_that_ask_the_same_go_together(repo):
    other = "      nodeSelector: {pool: general}\n"
    first = "{{ if .A }}\n" + GPU + "{{ else }}\n" + other + "{{ end }}\n"
    second = "{{ if .A }}\n      tolerations: []\n{{ else }}\n" + TOLERATIONS + "{{ end }}\n"
    assert found(repo, workload(first + second)) == ["17:22 warning no-eligible-node"]
    assert found(repo, workload(first + second.replace(".A", ".B"))) == []


def test_a_conditional_key_keeps_the_lines_below_it(repo):
    header = "{{ if .A }}\n      nodeSelector:\n{{ end }}\n        pool: general\n"
    assert found(repo, workload("      securityContext:\n        runAsUser: 1\n" + header)) == []


def test_values_may_get_their_toleration_from_an_expression(repo):
    values = "web:\n  nodeSelector: {pool: gpu}\n"
    assert found(repo, values, "values.tftpl") == ["2:18 warning no-eligible-node"]
    assert found(repo, values + "  ${indent(2, more)}\n", "values.tftpl") == []


def test_a_pool_may_get_any_label(repo):
    pool = """
        apiVersion: karpenter.sh/v1
        kind: NodePool
        metadata: {name: general}
        spec:
          template:
            metadata:
              labels:
                team: a
                {{ labels | to_yaml }}
            spec: {nodeClassRef: {name: a}, requirements: []}
        """
    repo.write({"pool.yaml.j2": pool, "web.yaml": deployment(nodeSelector={"pool": "any"})})
    assert repo.found("--complete-inventory") == []
    repo.write({"pool.yaml.j2": pool.replace("{{ labels | to_yaml }}", "")})
    assert repo.found("--complete-inventory") == ["web.yaml:17 error no-eligible-node"]


def test_no_fix_touches_a_template(repo):
    text = workload("      tolerations: [{key: a, operator: exists}]\n")
    repo.write({"plain.yaml": text, "web.yaml.j2": text}).run("check", "--fix", "--unsafe-fixes")
    assert "Exists" in repo.read("plain.yaml")
    assert repo.read("web.yaml.j2") == text


def test_branches_are_bounded(repo):
    branch = "{{ if .A%d }}\n      - {key: a, operator: Exist}\n{{ end }}\n"
    text = workload("      tolerations:\n" + "".join(branch % n for n in range(100)))
    assert len(found(repo, text)) == MOST_BRANCHES


@pytest.mark.parametrize(
    "text", ["{{ if .A }}\n" + GPU, GPU + "{{ end }}\n", "{{ if .A }}\n" * 99 + "{{ end }}\n" * 99]
)
def test_tags_that_do_not_pair_up_leave_a_gap(repo, text):
    assert found(repo, workload(text)) == []
    assert repo.run("check", "--format=json").json["skipped"][0]["reason"] == "template"


def test_a_key_that_may_be_absent_clashes_with_none(repo):
    budget = "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: a}\nspec:\n"
    either = "{{ if .A }}\n  minAvailable: 1\n{{ else }}\n  maxUnavailable: 1\n{{ end }}\n"
    spread = """\
      topologySpreadConstraints:
        - topologyKey: pool
          maxSkew: 1
          labelSelector: {matchLabels: {app: web}}
          whenUnsatisfiable: ScheduleAnyway
          {{ .More }}
"""
    assert found(repo, f"{budget}  selector: {{}}\n{either}---\n{workload(spread)}") == []


def test_a_templated_pool_file_stops_nothing(repo):
    repo.write({"pools.yaml.j2": POOLS + "{{ more }}", "web.yaml": workload(GPU)})
    assert repo.found() == []
