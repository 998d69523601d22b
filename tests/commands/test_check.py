import pytest

import placement_lint
from tests.manifests import BLANKET, ON_GPU, TAINTED_GPU, deployment, node_pool

NOTE = deployment(kind="DaemonSet", tolerations=[{"operator": "Exists"}])


@pytest.mark.parametrize(
    ("text", "flags", "status", "shown"),
    [
        (BLANKET, [], 1, 1),
        (BLANKET, ["--fail-on", "error"], 0, 1),
        (BLANKET, ["--fail-on", "never"], 0, 1),
        (BLANKET, ["--min-severity", "error"], 1, 1),
        (BLANKET, ["--min-severity", "error", "--fail-on", "error"], 0, 0),
        (BLANKET, ["--ignore", "invalid-taint,empty-key-exists"], 0, 0),
        (NOTE, [], 0, 0),
        (NOTE, ["--fail-on", "note"], 1, 1),
        (NOTE, ["--select", "empty-key-exists"], 0, 1),
    ],
)
def test_what_is_shown_and_what_fails(repo, text, flags, status, shown):
    outcome = repo.write({"web.yaml": text}).run("check", "--format", "json", *flags)
    assert (outcome.status, len(outcome.json["findings"])) == (status, shown)


@pytest.mark.parametrize(
    ("staged", "expected"),
    [("apps/web.yaml", 1), ("pools/gpu.yaml", 1), ("pools/cpu.yaml", 0), ("apps/fine.yaml", 0)],
)
def test_context_reports_only_what_touches_the_paths(repo, staged, expected):
    repo.write(
        {"pools/gpu.yaml": TAINTED_GPU, "pools/cpu.yaml": node_pool("cpu"), "old.yaml": BLANKET}
    )
    repo.write({"apps/web.yaml": ON_GPU, "apps/fine.yaml": deployment("fine")})
    assert (
        repo.found(staged, "--context", ".")
        == ["apps/web.yaml:17 warning no-eligible-node"] * expected
    )


def test_a_fingerprint_is_unique_and_outlives_moves(repo, monkeypatch):
    twice = deployment(tolerations=[{"operator": "Exists"}] * 2)
    before = [f["fingerprint"] for f in repo.commit({"apps/web.yaml": twice}).findings()]
    repo.write({"apps/web.yaml": "# On top.\n" + twice})
    monkeypatch.chdir("apps")
    assert [f["fingerprint"] for f in repo.findings()] == before
    assert len(set(before)) == 2


def test_an_anchor_is_reported_once_where_it_is_written(repo):
    repo.write({"values.yaml": "a:\n  tolerations: &x\n  - {key: a b}\nb: {tolerations: *x}"})
    assert repo.found() == ["values.yaml:3 error invalid-toleration"]


def test_a_file_whose_rule_is_off_is_still_said_to_be_skipped(repo):
    repo.write({"web.yaml": "kind: Deployment\n  spec: ["})
    report = repo.run("check", "--format", "json", "--ignore", "unreadable-file").json
    assert [skip["path"] for skip in report["skipped"]] == ["web.yaml"]


def test_our_own_reports_are_not_linted(repo):
    repo.write({"pool.yaml": TAINTED_GPU, "web.yaml": ON_GPU})
    before = repo.found("--min-severity", "note")
    repo.run(
        "check", "--report", "json=a.json", "--report", "gitlab=b.json", "--report", "sarif=c.json"
    )
    assert repo.found("--min-severity", "note") == before


def test_the_library(repo, capsys):
    result = placement_lint.check(repo.write({"web.yaml": BLANKET}).path)
    (finding,) = result.findings
    assert (finding.rule, finding.path, finding.line, finding.column) == (
        "empty-key-exists",
        "web.yaml",
        17,
        11,
    )
    assert (finding.severity, result.warnings, result.failed) == ("warning", 1, True)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    "arguments",
    [{"paths": ["gone"]}, {"select": ["nope"]}, {"fail_on": "loud"}, {"kubernetes_version": "new"}],
)
def test_the_library_raises_where_the_command_exits_2(repo, arguments):
    with pytest.raises(placement_lint.PlacementLintError):
        placement_lint.check(**arguments)
