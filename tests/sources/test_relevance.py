"""Leaving text unparsed changes no result."""

import shutil
from dataclasses import replace

import pytest

from placement_lint.commands.check import run_check
from placement_lint.engine.pipeline import analyse
from placement_lint.engine.start import start
from placement_lint.model.options import Options
from placement_lint.report.formats import format_result
from tests.manifests import BLANKET, ON_GPU, TAINTED_GPU, deployment, documents
from tests.rules.examples import FOLDERS

QUICK = Options(min_severity="note", render="never")
THOROUGH = replace(QUICK, shortcuts=False)
DEFINITION = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec: {properties: {tolerations: {type: array}, nodeSelector: {nullable: true}}}
"""
SERVICE = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n"


def agreed_report():
    quick, thorough = (format_result("json", run_check(o), False) for o in (QUICK, THOROUGH))
    assert quick == thorough
    return quick


def test_without_shortcuts_more_is_parsed(repo):
    repo.write({"service.yaml": SERVICE, "web.yaml": documents(SERVICE, BLANKET)})
    quick, thorough = (analyse(*start(o)).scan.documents for o in (QUICK, THOROUGH))
    assert [sum(map(len, found.values())) for found in (quick, thorough)] == [1, 3]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_on_the_examples_of_a_rule(repo, folder):
    shutil.copytree(folder / "examples", repo.path, dirs_exist_ok=True)
    assert '"files": 0' not in agreed_report()


@pytest.mark.parametrize(
    "text",
    [
        documents(DEFINITION, ON_GPU, SERVICE),
        DEFINITION + ON_GPU,
        f"# kind: CustomResourceDefinition\n{ON_GPU}",
        ON_GPU.replace("nodeSelector", '"node\\x53elector"'),
        ON_GPU.replace("nodeSelector", '? "nodeSel\\\n        ector"\n      '),
        deployment().replace("kind: Deployment", "kind: # Of apps.\n  !!str Deployment"),
        deployment().replace("kind: Deployment", "kind: >-\n  Deployment"),
        deployment().replace("kind: Deployment", "x: &k Deployment\nkind: *k"),
    ],
)
def test_on_text_that_hides_its_words(repo, text):
    config = "clusters: {only: {paths: ['**'], complete: true}}"
    repo.write({"web.yaml": text, "pool.yaml": TAINTED_GPU, ".placement-lint.yaml": config})
    assert "no-eligible-node" in agreed_report()
