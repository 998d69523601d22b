"""Imports run one way. import-linter cannot see that `rules/` is `placement_lint.rules`."""

import ast
from graphlib import TopologicalSorter

ORDER = [
    "model",
    "scheduling",
    "rule_api",
    "rules",
    "sources",
    "edits",
    "cache",
    "terraform",
    "render",
    "inventory",
    "workloads",
    "clusters",
    "engine",
    "changes",
    "fixes",
    "explain",
    "download",
    "commands",
    "report",
    "cli",
]


def imports(file):
    for statement in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(statement, ast.ImportFrom):
            assert not statement.level, f"{file} has a relative import"
            yield from (f"{statement.module}.{alias.name}" for alias in statement.names)
        elif isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)


def modules(project):
    """Each source file with its layer, but for the two entry points, which stand above them all."""
    package = project / "placement_lint"
    for file in package.rglob("*.py"):
        layer = file.relative_to(package).parts[0].removesuffix(".py")
        if layer not in ("__init__", "__main__"):
            yield layer, file
    yield from (("rules", file) for file in (project / "rules").rglob("*.py"))


def test_each_layer_imports_only_from_those_before_it(project):
    found = list(modules(project))
    assert {layer for layer, _ in found} <= set(ORDER)
    backwards = [
        f"{file.relative_to(project)} imports {name}"
        for layer, file in found
        for name in imports(file)
        if name.startswith("placement_lint.")
        and ORDER.index(name.split(".")[1]) > ORDER.index(layer)
    ]
    assert backwards == []


def test_scheduling_and_rules_do_no_io(project):
    outside = {"os", "sys", "pathlib", "subprocess", "socket", "shutil", "tempfile", "urllib"}
    assert [
        f"{file.relative_to(project)} imports {name}"
        for layer, file in modules(project)
        for name in imports(file)
        if layer in ORDER[:4] and name.split(".")[0] in outside
    ] == []


def test_no_modules_form_a_circle(project):
    """Imports for types, and those inside functions, count too."""
    files = {}
    for layer, file in modules(project):
        steps = file.relative_to(project).with_suffix("").parts[layer != "rules" :]
        files[".".join(("placement_lint", *steps)).removesuffix(".__init__")] = file
    graph = {
        module: {name if name in files else name.rpartition(".")[0] for name in imports(file)}
        for module, file in files.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) > len(files)
