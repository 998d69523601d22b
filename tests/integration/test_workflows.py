"""The workflows that we ship, and those in the manual, run as they are written."""

import json
import shutil

import pytest

from tests.integration.programs import git, run
from tests.integration.runner import load
from tests.integration.samples import NOTED, PAGES, POOL, TAINT, WARNS, snippet, snippets

UPLOAD = "github/codeql-action/upload-sarif"
NODE = "{apiVersion: v1, kind: Node, metadata: {name: a}, spec: {taints: [%s]}}"


@pytest.fixture
def examples(project):
    return project / "examples/ci"


def test_actionlint_accepts_every_workflow(project, examples):
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not on PATH")
    workflows = [*project.glob(".github/workflows/*"), *examples.glob("*")]
    run(project, "actionlint", *(file for file in workflows if file.name != "gitlab-ci.yml"))


@pytest.mark.parametrize("page", PAGES)
def test_a_workflow_in_the_manual_is_one_of_the_examples(project, examples, page):
    shown = {text for text in snippets(project / page, "yaml") if text.startswith("# .git")}
    assert shown <= {file.read_text("utf-8") for file in examples.iterdir()}


def test_our_own_workflow_runs_the_action_on_the_example(repo, runner, project):
    shutil.copytree(project / "examples", repo.path / "examples")
    repo.commit()
    runner.job(load(project / ".github/workflows/ci.yml")["jobs"]["action"])
    assert runner.status == 0, runner.log
    assert runner.annotations[0] == (
        "error examples/shop/apps/overlays/prod/invoices.yaml:19 toleration-seconds-misuse"
    )


def check_out_pull_request(shop, runner, depth):
    """As actions/checkout does: the test merge, detached, with so many commits of history."""
    shop.git("switch", "--create", "change")
    shop.commit({"cluster/general.yaml": shop.read("cluster/general.yaml") + TAINT}).commit()
    shop.git("switch", "main")
    shop.commit({"merged-meanwhile.yaml": WARNS}).git("merge", "--no-edit", "change")
    runner.workspace = runner.files / "checkout"
    git(runner.files, "init", "checkout")
    git(runner.workspace, "fetch", f"--depth={depth}", shop.path.as_uri(), "main")
    git(runner.workspace, "checkout", "FETCH_HEAD")


def test_a_pull_request_is_annotated_at_the_line_that_it_changes(shop, runner, project):
    job = load(snippet(project / "README.md", "yaml", "on: pull_request"))["jobs"]["placement"]
    check_out_pull_request(shop, runner, job["steps"][0]["with"]["fetch-depth"])
    runner.job(job)
    assert set(runner.annotations) == {"warning cluster/general.yaml:16 no-eligible-node"}
    assert "checkout" in runner.summary
    assert runner.status == 1


def test_a_pull_request_without_the_fetch_depth_is_told_so(shop, runner):
    check_out_pull_request(shop, runner, depth=1)
    runner.action({"since": "HEAD^1"})
    assert "fetch-depth" in runner.log
    assert runner.status == 2


def test_the_manuals_step_with_outputs(shop, runner, project):
    shop.run("check", "--write-baseline", "placement-baseline.json")
    shop.write({"apps/new.yaml": WARNS})
    runner.job({"steps": load(snippet(project / "docs/ci.md", "yaml", "outputs"))})
    assert runner.log.endswith("errors=0 warnings=1\n")
    assert runner.status == 0


def test_the_nightly_audit_shows_notes_and_keeps_the_page(shop, runner, project):
    shop.write({"apps/web.yaml": NOTED})
    runner.job(load(snippet(project / "docs/ci.md", "yaml", "schedule:"))["jobs"]["audit"])
    assert runner.status == 0, runner.log
    assert runner.annotations[-1].startswith("notice ")
    assert len(runner.inputs_of(UPLOAD)) == 1
    (artifact,) = runner.inputs_of("actions/upload-artifact")
    assert "helm/search/values.yaml" in shop.read(artifact["path"])


def test_each_cluster_of_a_fleet_has_its_own_category(repo, runner, examples):
    job = load(examples / "nightly-fleet.yml")["jobs"]["audit"]
    names = job["strategy"]["matrix"]["cluster"]
    files = {"pool.yaml": POOL, "web.yaml": WARNS}
    repo.commit({f"clusters/{name}/{file}": files[file] for name in names for file in files})
    for name in names:
        runner.job(job, cluster=name)
    assert runner.annotations == [
        "warning clusters/prod/web.yaml:11 empty-key-exists",
        "warning clusters/staging/web.yaml:11 empty-key-exists",
    ]
    categories = [upload["category"] for upload in runner.inputs_of(UPLOAD)]
    assert categories == ["placement-lint/prod", "placement-lint/staging"]


def test_the_drift_job_fails_on_a_new_taint(repo, runner, examples, on_path, monkeypatch):
    repo.write({"bin/kubectl": "#!/bin/sh\ncat live.yaml\n", "live.yaml": NODE % ""})
    (repo.path / "bin/kubectl").chmod(0o755)
    monkeypatch.setenv("PATH", str(repo.path / "bin"), prepend=":")
    repo.write({"inventory/prod.yaml": repo.run("nodes", "live.yaml", "--format", "yaml").out})
    comparison = {"steps": load(examples / "nightly-fleet.yml")["jobs"]["drift"]["steps"][-1:]}
    runner.job(comparison, cluster="prod")
    assert runner.status == 0, runner.log
    repo.write({"live.yaml": NODE % "{key: pci, effect: NoSchedule}"})
    runner.job(comparison, cluster="prod")
    assert "pci:NoSchedule" in runner.log
    assert runner.status == 1


def test_the_gitlab_job_writes_its_artifacts_though_it_fails(shop, examples):
    job = load(examples / "gitlab-ci.yml")["placement-lint"]
    run(shop.path, "bash", "-ec", "\n".join(job["script"]), status=1)
    first, *_ = json.loads(shop.read(job["artifacts"]["reports"]["codequality"]))
    assert first["location"] == {"path": "apps/base/recommender.yaml", "lines": {"begin": 18}}
    assert "recommender" in shop.read(*job["artifacts"]["paths"])
    assert job["artifacts"]["when"] == "always"
