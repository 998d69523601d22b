"""`make demo`, and the examples that it lints."""

import re
import shutil
import sys

import pytest

from tests.integration.programs import git, run
from tests.integration.samples import snippet

PLANTED = [
    "apps/base/recommender.yaml:18 warning toleration-without-placement",
    "apps/overlays/prod/invoices.yaml:19 error toleration-seconds-misuse",
    "apps/overlays/prod/storefront.yaml:10 warning empty-key-exists",
    "helm/etcd-backup/values.yaml:6 warning single-control-plane-spelling",
    "helm/search/values.yaml:7 warning noschedule-without-noexecute",
]


def test_the_core_rules_fire_with_nothing_on_path(shop, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert shop.found() == PLANTED


def test_the_core_rules_fire_on_the_rendered_overlays(shop):
    if not shutil.which("kustomize"):
        pytest.skip("kustomize is not on PATH")
    assert shop.found() == PLANTED
    assert shop.findings()[0]["renderings"] == ["apps/overlays/prod", "apps/overlays/staging"]


def test_the_help_for_the_stranded_release_clears_it(example):
    eks = example("eks")
    (finding,) = eks.findings()
    assert (finding["path"], finding["related"][0]["path"]) == ("ingress.tf", "eks.tf")
    selector, paste = 'nodeSelector = { pool = "edge" }\n', finding["remedy"].partition("\n")[2]
    eks.write({"ingress.tf": eks.read("ingress.tf").replace(selector, f"{selector}{paste}\n")})
    outcome = eks.run("check", "--format", "json").json
    assert (outcome["findings"], outcome["coverage"]["with_nodes"]) == ([], 1)


def test_make_demo_on_a_fresh_clone(snapshot, tmp_path):
    clone = tmp_path / "fresh clone"
    git(tmp_path, "clone", snapshot, clone)
    demo, _test = snippet(snapshot / "README.md", "sh", "make demo").splitlines()
    output = run(clone, "bash", "-c", demo, env={"PYTHON": sys.executable, "MAKEFLAGS": ""})
    rules = re.findall(r"^(?:error|warning)\[(.*?)\]", output, re.MULTILINE)
    assert rules == ["no-eligible-node", *(finding.split()[-1] for finding in PLANTED)]
    assert git(clone, "status", "--short") == ""
