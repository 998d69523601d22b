"""A fix is safe only if the text has one reading."""

import shutil

import pytest

from tests.manifests import deployment


def after_a_safe_fix(repo, path, text):
    repo.write({path: text}).run("check", "--fix")
    return repo.read(path)


@pytest.mark.parametrize(
    "value", ["yes", "On", "True", "n", "1.10", "1.0", "010", "1e3", "2000000"]
)
def test_a_value_that_a_chart_would_print_otherwise_is_left_alone(repo, value):
    text = f"nodeSelector:\n  ssd: {value}\ntolerations:\n  - {{key: ssd, value: {value}}}\n"
    assert after_a_safe_fix(repo, "values.yaml", text) == text
    assert len(repo.findings()) == 2


@pytest.mark.parametrize("value", ["true", "false", "7", "1.5"])
def test_one_that_it_would_print_as_written_is_quoted(repo, value):
    fixed = after_a_safe_fix(repo, "values.yaml", f"nodeSelector:\n  ssd: {value}\n")
    assert fixed == f'nodeSelector:\n  ssd: "{value}"\n'


def test_a_manifest_has_one_reading(repo):
    text = deployment(nodeSelector={"ssd": "VALUE"})
    fixed = after_a_safe_fix(repo, "web.yaml", text.replace("VALUE", "yes"))
    assert fixed == text.replace("VALUE", '"yes"')


def test_a_key_that_a_chart_may_read_as_spelled_is_left_alone(repo):
    text = "tolerations:\n  - {key: ssd, Effect: NoSchedule}\n"
    assert after_a_safe_fix(repo, "values.yaml", text) == text
    assert len(repo.findings()) == 1


@pytest.mark.skipif(not shutil.which("helm"), reason="needs helm")
def test_a_rendered_value_is_never_respelled(repo):
    template = deployment(nodeSelector="VALUE").replace(
        "VALUE", "{{ toJson .Values.nodeSelector }}"
    )
    chart = "{apiVersion: v2, name: web, version: 1.0.0}"
    repo.write({"Chart.yaml": chart, "templates/web.yaml": template})
    text = "nodeSelector:\n  ssd: yes\n"
    assert after_a_safe_fix(repo, "values.yaml", text) == text
    repo.run("check", "--fix", "--unsafe-fixes")
    assert repo.read("values.yaml") == 'nodeSelector:\n  ssd: "yes"\n'
