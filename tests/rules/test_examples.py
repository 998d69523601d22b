"""Runs each rule's examples. `UPDATE_SNAPSHOTS=1` rewrites the output kept beside the bad ones."""

import os
import shlex

import pytest

from placement_lint.engine.registry import all_rules
from tests.rules.examples import BAD, GOOD

SUPERSEDING = [(rule.id, general) for rule in all_rules().values() for general in rule.supersedes]


def grave(findings):
    return [finding for finding in findings if finding["severity"] != "note"]


@pytest.mark.parametrize("example", BAD, ids=str)
def test_a_bad_example_prints_its_snapshot(example, repo):
    example.lay_out(repo)
    flags = ["--quiet", *example.flags]
    outcome = repo.run("check", *flags)
    printed = f"$ placement-lint check {shlex.join(flags)}\n{outcome.out}{outcome.err}"

    assert f"[{example.rule}]: " in outcome.out
    if os.environ.get("UPDATE_SNAPSHOTS"):
        example.snapshot.write_text(printed, "utf-8")
    assert example.snapshot.exists(), "UPDATE_SNAPSHOTS=1 writes it; read it before committing"
    assert printed == example.snapshot.read_text("utf-8")


@pytest.mark.parametrize("example", BAD, ids=str)
def test_one_cause_gives_one_finding(example, repo):
    example.lay_out(repo)
    findings = grave(repo.findings(*example.flags))
    places = [(f["path"], f["line"], f["column"]) for f in findings]

    assert len(set(places)) == len(places)
    assert {f["rule"] for f in findings}.isdisjoint(all_rules()[example.rule].supersedes)


@pytest.mark.parametrize("example", GOOD, ids=str)
def test_a_good_example_draws_nothing_from_its_rule_and_only_notes_from_others(example, repo):
    example.lay_out(repo)
    findings = repo.findings(*example.flags)

    assert [f for f in findings if f["rule"] == example.rule] + grave(findings) == []


@pytest.mark.parametrize(("specific", "general"), SUPERSEDING)
def test_the_general_rule_speaks_when_the_specific_one_is_off(specific, general, repo):
    def heard(example, rules):
        findings = repo.findings(*example.flags, "--select", rules)
        return sum(finding["rule"] == general for finding in findings)

    def gives_way(example):
        example.lay_out(repo)
        return heard(example, general) > heard(example, f"{general},{specific}")

    assert any(gives_way(example) for example in BAD if example.rule == specific)


@pytest.mark.parametrize("example", BAD + GOOD, ids=str)
def test_the_way_a_file_is_written_changes_no_finding(example, repo):
    def said(style):
        example.lay_out(repo, style)
        findings = repo.findings(*example.flags)
        return sorted((f["rule"], f["severity"], f["message"]) for f in findings)

    found = {style: said(style) for style in example.styles}

    assert found == dict.fromkeys(found, found["as written"])
