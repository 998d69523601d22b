"""The Action's real steps, with the runner's variables set."""

import json
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.charts import CHARTS, application
from tests.download.servers import Server
from tests.integration.programs import git
from tests.integration.samples import POOL, REFUSED, TAINT, WARNS, WEB

UPLOAD = "github/codeql-action/upload-sarif"


def sarif_paths(file):
    results = json.loads(Path(file).read_text("utf-8"))["runs"][0]["results"]
    return [r["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for r in results]


def test_it_annotates_worst_first_and_uploads_before_it_fails(repo, runner):
    repo.commit({"a.yaml": WARNS, "b.yaml": REFUSED})
    outputs = runner.action({"upload-sarif": "true"})
    assert runner.annotations == [
        "error b.yaml:11 invalid-toleration",
        "warning a.yaml:11 empty-key-exists",
    ]
    assert (outputs["errors"], outputs["warnings"], outputs["notes"]) == ("1", "1", "0")
    assert sarif_paths(outputs["sarif-file"]) == ["b.yaml", "a.yaml"]
    assert runner.inputs_of(UPLOAD) == [
        {
            "sarif_file": outputs["sarif-file"],
            "category": "placement-lint",
            "checkout_path": str(repo.path),
        }
    ]
    assert runner.status == 1


def test_it_downloads_from_the_hosts_given_and_saves_only_the_downloads(repo, runner, tmp_path):
    repo.commit({"a.yaml": application(), "b.yaml": application(name="gone")})
    with closing(Server(tmp_path)) as server:
        server.add_chart()
        runner.action({"download-hosts": "127.0.0.1", "download-mirrors": f"{CHARTS}={server.url}"})
    assert runner.status == 0, runner.log
    assert "::warning title=placement-lint::1 download failed" in runner.log
    assert "remote chart gone" in runner.summary
    assert "remote chart certs" not in runner.summary
    ((restored,), (saved,)) = (runner.inputs_of(f"actions/cache/{n}") for n in ("restore", "save"))
    assert saved["path"] == restored["path"]
    assert saved["key"].startswith(restored["restore-keys"])
    assert sorted(file.suffix for file in Path(saved["path"]).iterdir()) == ["", ".zip"]


def test_it_leaves_the_job_as_it_was(repo, runner, snapshot):
    shadows = {f"{name}.py": "raise SystemExit(9)" for name in ("venv", "pip", "json")}
    repo.commit({"web.yaml": WEB, **shadows})
    runner.action()
    assert runner.status == 0, runner.log
    assert runner.inputs_of(UPLOAD) == runner.inputs_of("actions/cache/restore") == []
    assert runner.inputs_of("actions/setup-python")[0]["update-environment"] == "false"
    assert not (runner.files / "env").exists() and not (runner.files / "path").exists()
    assert repo.git("status", "--short") == git(snapshot, "status", "--short", "--ignored") == ""


def test_in_a_container_python_is_told_where_its_libraries_are(repo, runner, tmp_path):
    python = tmp_path / "tool" / "bin" / "python"
    python.parent.mkdir(parents=True)
    needs_library = f'[[ $LD_LIBRARY_PATH == {tmp_path}/tool/lib* ]] && exec {sys.executable} "$@"'
    python.write_text(f"#!/usr/bin/env bash\n{needs_library}\n")
    python.chmod(0o755)
    runner.python = str(python)
    repo.commit({"web.yaml": WEB})
    runner.action()
    assert runner.status == 0, runner.log
    assert runner.environments[1]["LD_LIBRARY_PATH"].startswith(f"{tmp_path}/tool/lib")


def test_inputs_with_spaces_and_quotes(repo, runner):
    files = {
        'the "web" $(app)/web.yaml': WEB,
        "-it's.yaml": WARNS,
        "not asked.yaml": REFUSED,
        "excluded.yaml": REFUSED,
        "our pools.yaml": POOL + TAINT,
        "lint 'config'.yaml": "exclude: [excluded.yaml]",
    }
    repo.commit({f"my deploy/{name}": text for name, text in files.items()})
    outputs = runner.action(
        {
            "working-directory": "my deploy",
            "paths": 'the "web" $(app)\n\n"-it\'s.yaml" excluded.yaml\n',
            "nodes": "our pools.yaml",
            "config": "lint 'config'.yaml",
            "sarif-file": 'new folder/"a"; b.sarif',
            "render": "never",
        }
    )
    assert runner.annotations == [
        'error my deploy/the "web" $(app)/web.yaml:10 no-eligible-node',
        "warning my deploy/-it's.yaml:11 empty-key-exists",
    ]
    assert outputs["sarif-file"] == str(repo.path / 'my deploy/new folder/"a"; b.sarif')
    assert sarif_paths(outputs["sarif-file"])[1] == "my%20deploy/-it%27s.yaml"


def test_the_summary_lists_what_the_annotation_cap_drops(repo, runner):
    repo.commit({f"{number}.yaml": WARNS for number in range(30)})
    runner.action({"fail-on": "error"})
    assert all(f"`{number}.yaml:11:" in runner.summary for number in range(30))
    assert runner.status == 0


def test_a_baseline_accepts_old_findings(repo, runner):
    repo.commit({"old.yaml": WARNS}).run("check", "--write-baseline", "the baseline.json")
    repo.write({"new.yaml": WARNS})
    assert runner.action({"baseline": "the baseline.json"})["warnings"] == "1"
    assert runner.annotations == ["warning new.yaml:11 empty-key-exists"]


@pytest.mark.parametrize(
    ("inputs", "complaint"),
    [
        ({"paths": "100% missing"}, "100%25 missing: no such file"),
        ({"fail-on": "always"}, "--fail-on"),
        ({"since": "origin/nowhere"}, "origin/nowhere"),
        ({"fail-on-gaps": "yes"}, "fail-on-gaps must be true or false"),
        ({"upload-sarif": "yes"}, "upload-sarif must be true or false"),
    ],
)
def test_a_bad_input_is_one_annotation_and_no_upload(repo, runner, inputs, complaint):
    repo.commit({"web.yaml": WEB})
    runner.action({"upload-sarif": "true", "fail-on": "never"} | inputs)
    (line,) = runner.log.splitlines()
    assert line.startswith("::error title=placement-lint::")
    assert complaint in line
    assert (runner.status, runner.inputs_of(UPLOAD)) == (2, [])
