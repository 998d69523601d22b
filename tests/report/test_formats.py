import re
import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from placement_lint.model.explanation import Explanation
from placement_lint.model.result import Result
from placement_lint.report.formats import (
    CHECK_FORMATS,
    EXPLAIN_FORMATS,
    format_explanation,
    format_page,
    format_result,
    format_rules,
)
from tests.report.samples import HOSTILE, PAGE, everywhere

PIECES = [":", "::", "#", "##[", "[", " ", "\t", "\n", "\r", "\x1b", "\u3000", "\udc80", "a"]


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(text=st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
@example(text=HOSTILE)
def test_no_text_acts_on_a_terminal_or_a_runner(text):
    result = everywhere(text)
    reports = [format_result(name, result) for name in CHECK_FORMATS if name != "html"]
    reports += [format_explanation(name, result.explanation) for name in ("text", "json")]
    lines = "".join(reports).split("\n")
    assert all(line.isprintable() and "##[" not in line for line in lines)
    commands = [line for line in lines if line.lstrip().startswith("::")]
    assert [command.split()[0] for command in commands] == [
        *("::warning", "::notice", "::notice", "::error")
    ]


def test_colour_adds_nothing_but_colour():
    result = everywhere(HOSTILE)
    coloured = format_result("text", result, color=True)
    assert "\x1b[1;33mwarning[toleration-without-placement]\x1b[0m" in coloured
    plain = re.sub(r"\x1b\[[0-9;]*m", "", coloured)
    assert plain == format_result("text", result)


@pytest.mark.parametrize("name", CHECK_FORMATS)
def test_an_empty_result_has_a_report(name):
    report = format_result(name, Result())
    assert report.endswith("\n") or (name, report) == ("concise", "")
    assert name in ("json", "gitlab", "concise") or "Found no manifests." in report


@pytest.mark.parametrize("name", EXPLAIN_FORMATS)
def test_an_empty_explanation_has_a_report(name):
    report = format_explanation(name, Explanation(()))
    assert '"workloads": []' in report or "Found no workloads to explain." in report


def test_text_and_json_load_no_heavy_library():
    program = """
import sys
from placement_lint.report import formats
from placement_lint.report.text import progress
formats.format_result("text", formats.Result(), color=True)
formats.format_result("json", formats.Result())
print(*{"rich", "jinja2", "sarif_om"} & set(sys.modules), end="")
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == ""


def test_the_rule_list_gives_each_rule_a_line():
    expected = "no-eligible-node  No node can take the pod. It stays Pending.\n"
    assert format_rules("text", [PAGE]) == expected


def test_a_page_is_laid_out_only_for_a_terminal():
    assert format_page(PAGE) == PAGE.text
    laid_out = format_page(PAGE, color=True)
    assert "No node can take the pod." in laid_out
    assert "# no-eligible-node" not in laid_out
