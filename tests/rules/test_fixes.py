"""Holds every fix that the examples yield to the same terms, in each style of writing."""

import json
import re
from collections import Counter

import pytest
from ruamel.yaml import YAML

from tests.rules.examples import BAD

OFFERING = [example for example in BAD if example.fix_kinds]
CASES = [pytest.param(e, style, id=f"{e}-{style}") for e in OFFERING for style in e.styles]


def contents(repo):
    return {file: file.read_bytes() for file in repo.path.rglob("*") if file.is_file()}


def tally(findings):
    return Counter((finding["rule"], finding["severity"]) for finding in findings)


@pytest.mark.parametrize(("example", "style"), CASES)
def test_a_fix_parses_removes_its_finding_adds_none_and_settles(example, style, repo):
    example.lay_out(repo, style)
    original, before = contents(repo), repo.findings(*example.flags)
    own = [finding for finding in before if finding["rule"] == example.rule]
    fix = ["check", *example.flags, "--select", example.rule, "--fix", "--unsafe-fixes"]

    repo.run(*fix)
    fixed, after = contents(repo), repo.findings(*example.flags)
    repo.run(*fix)

    assert fixed != original
    for file, data in fixed.items():
        assert list(YAML(typ="safe", pure=True).load_all(data))
        assert _form(data) == _form(original[file])
    remaining = [finding["message"] for finding in after if finding["rule"] == example.rule]
    assert remaining == [finding["message"] for finding in own if not finding["fix"]]
    assert [new for new in tally(after) - tally(before) if new[1] != "note"] == []
    assert contents(repo) == fixed


def _form(data):
    """The encoding, the kinds of line end, the comments, and whether each document is JSON."""
    encoding = json.detect_encoding(data)
    text = data.decode(encoding)
    return (
        encoding,
        set(re.findall(r"\r?\n", text)),
        re.findall(r"#.*", text),
        [_is_json(document) for document in text.split("---")],
    )


def _is_json(text):
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


@pytest.mark.parametrize("example", [e for e in OFFERING if e.fix_kinds == {"unsafe"}], ids=str)
def test_an_unsafe_fix_waits_to_be_asked_for(example, repo):
    example.lay_out(repo)
    original = contents(repo)

    repo.run("check", *example.flags, "--select", example.rule, "--fix")

    assert contents(repo) == original
