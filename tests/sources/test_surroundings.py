import pytest

BROKEN = " tolerations: [{operator: Exists}]\n"


def test_a_syntax_error_shows_the_lines_around_it(repo):
    text = "a: 1\n---\nspec:\n  nodeSelector:\n    pool: gpu\n   tolerations:\n  - key: gpu\n\n"
    assert repo.write({"a.yaml": text}).run("check").out.splitlines()[3:9] == [
        "3 | spec:",
        "4 |   nodeSelector:",
        "5 |     pool: gpu",
        "6 |    tolerations:",
        "  |    ^",
        "7 |   - key: gpu",
    ]


@pytest.mark.parametrize(
    "lines",
    [
        "  password: hunter2\n",
        "  accessKey: hunter2\n",
        "  env:\n  - name: DB\n    value: hunter2\n",
        "  - name: DB\n    value: hunter2\n",
        "  env: [{name: DB, value: hunter2}]\n",
        "  args:\n  - hunter2\n",
        "  auth:\n    a: 1\n    b: 2\n    c: 3\n    root: hunter2\n",
        "  script: |\n    login hunter2\n",
        "  db: postgres://me:hunter2@db\n",
        "  id: hunter2hunter2hunter2hunter2\n",
        "  db: hunter2\nkind: Secret\nmore:\n  a: b\n",
        "  env:\n    DB: hunter2: x\n",
    ],
)
def test_what_may_be_secret_is_not_shown(repo, lines):
    repo.write({"a.yaml": f"spec:\n{lines}{BROKEN}"})
    for name in ("text", "markdown", "html"):
        report = repo.run("check", "--format", name).out
        assert "not valid YAML" in report
        assert "hunter2" not in report
