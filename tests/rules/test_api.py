"""What a rule may use."""

import ast
import sys

from placement_lint.sources.documents import read_documents


def imported(file):
    for statement in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(statement, ast.ImportFrom):
            yield "." * statement.level + (statement.module or "")
        elif isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)


def test_rules_import_only_the_api_and_the_standard_library(project):
    modules = {name for file in (project / "rules").rglob("*.py") for name in imported(file)}
    outside = {name for name in modules if name.split(".")[0] not in sys.stdlib_module_names}
    assert {".".join(name.split(".")[:2]) for name in outside} == {"placement_lint.rule_api"}


def test_a_field_is_searched_and_iterated_as_python_would():
    top = read_documents("blank:\nzones: [a, b]\nname: web", "a.yaml").documents[0].top
    assert list(top) == ["blank", "zones", "name"]
    assert [item.text for item in top["zones"]] == ["a", "b"]
    assert "blank" in top and "a" in top["zones"]
    assert "other" not in top and "w" not in top["name"] and "a" not in top["other"]
    assert list(top["name"]) == list(top["other"]) == []
