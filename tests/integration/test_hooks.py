"""The hooks, through the real pre-commit and a real `git commit`."""

import json

import pytest

from tests.integration.programs import git, run
from tests.integration.samples import POOL, REFUSED, TAINT, WARNS, WEB, snippet

CONFIG = ".pre-commit-config.yaml"


@pytest.fixture(autouse=True)
def _store(pre_commit_home, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(pre_commit_home))


@pytest.fixture
def adopt(repo, as_own_copy, on_path):
    """Commits the files unchecked, and then installs one hook."""

    def adopt(hook, files, args=()):
        source = {"repo": "YOUR_COPY_URL", "rev": "YOUR_COPY_REV"}
        config = {"repos": [source | {"hooks": [{"id": hook, "args": args}]}]}
        repo.commit({**files, CONFIG: as_own_copy(json.dumps(config))})
        run(repo.path, "pre-commit", "install")

    return adopt


def commit(repo, files, status):
    before = repo.git("rev-parse", "HEAD")
    repo.write(files).git("add", "--all")
    output = git(repo.path, "commit", "--message", "Change", status=status)
    assert (repo.git("rev-parse", "HEAD") == before) == bool(status)
    return output


def test_a_staged_taint_reports_the_workload_that_it_strands(repo, adopt):
    adopt("placement-lint", {"pools/a.yaml": POOL, "apps/web.yaml": WEB, "old.yaml": REFUSED})
    output = commit(repo, {"pools/a.yaml": POOL + TAINT}, status=1)
    assert "no-eligible-node" in output
    assert "apps/web.yaml:10:" in output
    assert "pools/a.yaml:10:" in output
    tolerant = WEB + "      tolerations: [{key: pci, operator: Exists}]\n"
    repo.git("restore", "--staged", "--worktree", "pools")
    assert "Passed" in commit(repo, {"apps/web.yaml": tolerant}, status=0)


def test_only_what_is_staged_is_judged(repo, adopt):
    adopt("placement-lint", {})
    repo.write({"web.yaml": WARNS}).git("add", "web.yaml")
    repo.write({"web.yaml": WEB})
    assert "web.yaml:11:" in git(repo.path, "commit", "--message", "Change", status=1)
    assert repo.read("web.yaml") == WEB
    git(repo.path, "commit", "--all", "--message", "Change")


def test_odd_names_and_many_files_make_one_run(repo, adopt):
    adopt("placement-lint", {})
    names = ["-h.yaml", "--output=x.yaml", "-d/a.yml", "it's a.YAML", "é.json"]
    output = commit(repo, dict.fromkeys(names, WARNS), status=1)
    assert all(f"--> {name}:11:" in output for name in names)
    assert output.count("Found ") == output.count("Found 5 warnings.") == 1


def test_own_args_and_the_configs_exclude_hold_for_named_files(repo, adopt):
    adopt("placement-lint", {".placement-lint.yaml": "exclude: [legacy/]"}, ["--fail-on", "error"])
    assert "Passed" in commit(repo, {"legacy/a.yaml": REFUSED, "-a.yaml": WARNS}, status=0)
    assert "b.yaml:11:" in commit(repo, {"b.yaml": REFUSED}, status=1)


def test_a_charts_helper_runs_the_hook_and_other_files_do_not(repo, adopt):
    adopt("placement-lint", {})
    assert "Skipped" in commit(repo, {"notes.md": "Notes"}, status=0)
    files = {
        "chart/templates/_helpers.tpl": '{{ define "x" }}tolerations: [{{ end }}',
        "terraform/boot.tpl": "echo tolerations: [\n",
    }
    assert "Passed" in commit(repo, files, status=0)


@pytest.mark.parametrize(
    ("hook", "status"),
    [("placement-lint", 0), ("placement-lint-repo", 1), ("placement-lint-changes", 1)],
)
def test_a_commit_that_only_deletes(repo, adopt, hook, status):
    tainted = POOL.replace("{name: general}", "{name: pci}") + TAINT
    adopt(hook, {"pools/a.yaml": POOL, "pools/b.yaml": tainted, "web.yaml": WEB})
    repo.git("rm", "pools/a.yaml")
    assert ("web.yaml:10:" in commit(repo, {}, status)) == bool(status)


def test_the_whole_repository_must_be_clean(repo, adopt):
    adopt("placement-lint-repo", {"web.yaml": WARNS})
    assert "web.yaml:11:" in commit(repo, {"notes.md": "Notes"}, status=1)
    assert "Passed" in commit(repo, {"web.yaml": WEB}, status=0)


@pytest.fixture
def follow(shop, project, as_own_copy):
    """Pastes a page's config into the example, and runs its commands."""

    def follow(page, holding):
        shop.write({CONFIG: as_own_copy(snippet(project / page, "yaml", holding))})
        commands = snippet(project / page, "sh", "pre-commit install")
        run(shop.path, "bash", "-ec", commands)

    return follow


def tainted(shop):
    return {"cluster/general.yaml": shop.read("cluster/general.yaml") + TAINT}


def touched(shop):
    return {"helm/search/values.yaml": "# Search\n" + shop.read("helm/search/values.yaml")}


@pytest.mark.parametrize("page", ["README.md", "docs/pre-commit.md"])
def test_the_manuals_hook_needs_no_baseline(shop, follow, page):
    follow(page, "id: placement-lint-changes")
    assert "Passed" in commit(shop, touched(shop), status=0)
    output = commit(shop, tainted(shop), status=1)
    assert "--> cluster/general.yaml:16:" in output
    assert "helm/search" not in output


@pytest.mark.parametrize(("hook", "status"), [("placement-lint", 1), ("placement-lint-repo", 0)])
def test_the_manuals_baseline_leaves_only_the_new_warning(shop, follow, project, hook, status):
    page = "docs/pre-commit.md"
    run(shop.path, "bash", "-ec", snippet(project / page, "sh", "--write-baseline"))
    follow(page, f"id: {hook}\n")
    commit(shop, touched(shop), status=0)
    output = commit(shop, tainted(shop), status)
    assert "apps/base/checkout.yaml:17:" in output
    assert "helm/search" not in output
