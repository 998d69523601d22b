"""The fuzzer's targets still reach the product, and let its crashes through."""

from random import Random

import pytest

from fuzz import targets
from fuzz.mutation import mutate
from fuzz.trees import pack
from placement_lint.model.errors import PlacementLintError


@pytest.fixture
def seed(project, monkeypatch):
    monkeypatch.setenv("PATH", "")
    return pack(project / "examples/eks")


def test_mutated_terraform_reaches_the_reports(seed, monkeypatch):
    results, random = [], Random(1)
    monkeypatch.setattr(targets, "format_result", lambda _, result: results.append(result) or "")
    for _ in range(20):
        targets.tree(mutate(seed, random))
    assert len({tuple(one.message for one in result.findings) for result in results}) > 1


def test_a_rule_that_crashes_is_not_taken_for_bad_input(seed, monkeypatch):
    monkeypatch.setattr("placement_lint.engine.judging.list", lambda _: 1 / 0, raising=False)
    with pytest.raises(PlacementLintError, match="crashed"):
        targets.tree(seed)
