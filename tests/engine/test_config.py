import json

import pytest
from jsonschema import Draft202012Validator

from tests.manifests import BLANKET, ON_GPU, TAINTED_GPU, deployment, documents, node

CONFIG = ".placement-lint.yaml"
DEDICATED = deployment(tolerations=[{"key": "example.com/x", "operator": "Exists"}])


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("rules: {}\nexlude: [a]", ":2: unknown key 'exlude'; did you mean 'exclude'?"),
        ("rules:\n  empty-key-exist: error", ":2: unknown rule 'empty-key-exist'; did you mean"),
        ("rules:\n  empty-key-exists: eror", ":2: rules.empty-key-exists cannot be 'eror'; did"),
        ("exclude: legacy", ":1: exclude must be a list"),
        ("clusters:\n  a:\n    path: [x]", ":3: unknown key 'path'; did you mean 'paths'?"),
        ("injected:\n- tolerations:\n  - {key: a, effect: Never}", ":3: effect cannot be 'Never'"),
        ("exclude: [a\nrules: {}", ":2: "),
        ("rules: {}\nrules: {}", ":1: the key 'rules' is written twice"),
        ("clusters:\n  '{cluster}': {paths: [a]}", ":2: the name has {cluster}"),
    ],
)
def test_a_mistake_names_the_file_and_line(repo, text, complaint):
    outcome = repo.write({CONFIG: text}).run("check")
    assert (outcome.status, outcome.out) == (2, "")
    assert CONFIG + complaint in outcome.err
    assert outcome.err.count("\n") == 1


@pytest.mark.parametrize("text", ["", "# Nothing yet.\n", "rules:\nexclude:\n", "version: 1"])
def test_an_empty_config_changes_nothing(repo, text):
    repo.write({CONFIG: text, "web.yaml": BLANKET})
    assert repo.found() == ["web.yaml:17 warning empty-key-exists"]


def test_exclude_holds_for_named_files_and_from_a_subfolder(repo, monkeypatch):
    repo.commit(
        {CONFIG: "exclude: [k8s/legacy/**]", "k8s/legacy/a.yaml": BLANKET, "k8s/b.yaml": BLANKET}
    )
    monkeypatch.chdir("k8s")
    assert repo.found("legacy/a.yaml", "b.yaml") == ["b.yaml:17 warning empty-key-exists"]


def test_the_search_stops_at_the_repository(repo):
    (repo.path.parent / CONFIG).write_text("exclude: ['*']")
    assert len(repo.commit({"web.yaml": BLANKET}).found()) == 1


@pytest.mark.parametrize("off", ["off", '"off"'])
def test_off_with_or_without_quotes(repo, off):
    repo.write({CONFIG: f"rules: {{empty-key-exists: {off}}}", "web.yaml": BLANKET})
    assert repo.found() == []
    assert len(repo.found("--select", "empty-key-exists")) == 1


def test_a_severity_raises_notes_only_for_a_rule_that_has_nothing_else(repo):
    agent = deployment(kind="DaemonSet", tolerations=[{"operator": "Exists"}])
    repo.write({CONFIG: "rules: {empty-key-exists: error, unused-toleration: warning}"})
    repo.write({"a.yaml": BLANKET, "b.yaml": agent, "c.yaml": documents(DEDICATED, node("n"))})
    assert repo.found("--min-severity", "note") == [
        "a.yaml:17 error empty-key-exists",
        "b.yaml:17 note empty-key-exists",
        "c.yaml:17 warning unused-toleration",
    ]


@pytest.mark.parametrize("key", ["example.com/x", "example.com/*"])
def test_taints_extends_the_known_keys(repo, key):
    assert repo.write({"web.yaml": DEDICATED}).found() == [
        "web.yaml:17 warning toleration-without-placement"
    ]
    assert repo.write({CONFIG: f"taints: {{{key}: permission}}"}).found() == []


def test_fields_extends_the_spellings(repo):
    assert repo.write({"values.yaml": "allowed:\n- {key: a, effect: Never}"}).found() == []
    repo.write({CONFIG: "fields: {allowed: tolerations}"})
    assert repo.found() == ["values.yaml:2 error invalid-toleration"]


def test_injected_tolerations_count(repo):
    assert len(repo.write({"pool.yaml": TAINTED_GPU, "web.yaml": ON_GPU}).found()) == 1
    config = "injected: [{namespaces: [sh*], tolerations: [{key: dedicated, operator: Exists}]}]"
    assert repo.write({CONFIG: config}).found() == []


def test_the_schemas_are_valid_for_editors(project):
    schemas = list((project / "placement_lint" / "schemas").glob("*.json"))
    assert schemas
    for schema in schemas:
        Draft202012Validator.check_schema(json.loads(schema.read_text()))
