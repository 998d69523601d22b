"""Holds each rule's folder, page and code to one standard, and the index to the pages."""

import ast
import os
import re
import textwrap

import pytest

from placement_lint.engine.registry import all_rules, page_of
from tests.rules.examples import FOLDERS, RULES, examples, rule_id

SECTIONS = ["What it finds", "When it is silent", "Why it hurts", "Bad", "Good", "Fix"]
each_rule = pytest.mark.parametrize("folder", FOLDERS, ids=rule_id)


def page(folder):
    return page_of(all_rules()[rule_id(folder)])


def sections(folder):
    _, *parts = re.split(r"^## (.+)\n", page(folder).text, flags=re.M)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def stated_severities(folder):
    marked = re.findall(r"^- \*\*(\w+):\*\*", sections(folder)["What it finds"], re.M)
    return list(dict.fromkeys(severity.lower() for severity in marked))


def stated_fixes(folder):
    return [
        k.lower() for k in re.findall(r"^(None|Safe|Unsafe)[.:]", sections(folder)["Fix"], re.M)
    ]


def holds(text, excerpt):
    """Whether the excerpt's lines stand together in the text, at any indentation."""
    lines, length = text.splitlines(keepends=True), excerpt.count("\n")
    windows = ("".join(lines[start : start + length]) for start in range(len(lines)))
    return excerpt in map(textwrap.dedent, windows)


def test_each_folder_holds_the_one_rule_of_its_name():
    homes = {id: rule.check.__module__ for id, rule in all_rules().items()}

    assert homes == {rule_id(f): f"placement_lint.rules.{f.name}" for f in FOLDERS}


@each_rule
def test_the_page_has_its_title_one_sentence_and_the_sections(folder):
    summary = page(folder).summary

    assert page(folder).text.startswith(f"# {rule_id(folder)}\n\n{summary}\n\n## ")
    assert summary.endswith(".") and ". " not in summary
    assert list(sections(folder)) in (SECTIONS, [*SECTIONS, "References"])


@each_rule
@pytest.mark.parametrize("kind", ["bad", "good"])
def test_the_pages_yaml_is_part_of_an_example(folder, kind):
    (excerpt,) = re.findall(r"```yaml\n(.*?)```", sections(folder)[kind.title()], re.S)

    assert any(holds(text, excerpt) for e in examples(folder, kind) for text in e.files.values())


@each_rule
def test_the_page_names_the_severities_that_the_examples_yield(folder):
    # A config may change a severity, which says nothing about the rule.
    unconfigured = [e for e in examples(folder, "bad") if not e.sets_severity]
    yielded = {severity for example in unconfigured for severity in example.severities}

    assert set(stated_severities(folder)) == yielded
    assert all_rules()[rule_id(folder)].notes_only == (yielded == {"note"})


@each_rule
def test_the_page_names_the_fixes_that_the_examples_yield(folder):
    yielded = {kind for example in examples(folder, "bad") for kind in example.fix_kinds}

    assert set(stated_fixes(folder)) == (yielded or {"none"})


@each_rule
def test_no_snapshot_outlives_its_example(folder):
    kept = {path for kind in ("bad", "good") for path in folder.glob(f"examples/{kind}/*.txt")}

    assert kept == {example.snapshot for example in examples(folder, "bad")}


@each_rule
def test_it_supersedes_only_other_rules_that_exist(folder):
    assert set(all_rules()[rule_id(folder)].supersedes) <= all_rules().keys() - {rule_id(folder)}


@each_rule
def test_it_imports_no_other_rule(folder):
    imported = []
    for node in (n for file in folder.glob("*.py") for n in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = "." * getattr(node, "level", 0) + (getattr(node, "module", "") or "")
            imported += (f"{module}.{name.name}" if module else name.name for name in node.names)

    assert [n for n in imported if re.match(r"(placement_lint\.)?rules\b|\.\.\w|\.\.\.", n)] == []


def test_the_index_lists_every_rule_as_its_page_has_it():
    rows = [
        f"| [`{rule_id(folder)}`](../rules/{folder.name}/README.md) | {page(folder).summary} "
        f"| {', '.join(stated_severities(folder))} | {', '.join(stated_fixes(folder))} |\n"
        for folder in sorted(FOLDERS, key=rule_id)
    ]
    index = RULES.parent / "docs/rules.md"
    wanted = re.sub(r"(?m)(^\| \[`.*\n)+", lambda _: "".join(rows), index.read_text("utf-8"))
    if os.environ.get("UPDATE_SNAPSHOTS"):
        index.write_text(wanted, "utf-8")

    assert "".join(rows) in index.read_text("utf-8"), "UPDATE_SNAPSHOTS=1 rewrites the index"
