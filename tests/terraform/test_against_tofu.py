"""Each value is equal to OpenTofu's, or unknown; never different.

TOFU_SEEDS=40 tries more expressions than the suite does.
"""

import base64
import json
import os
import shutil
import subprocess
from fractions import Fraction

import pytest

from placement_lint.model.tree import Span
from placement_lint.sources.snapshot import Snapshot
from placement_lint.terraform.conversion import to_text
from placement_lint.terraform.environment import Query
from placement_lint.terraform.project import Project
from placement_lint.terraform.values import Entries, Items, Null, Unknown, first_unknown, is_loose
from tests.terraform import expressions as seeded

COUNT = 800


def agrees(ours, theirs):
    match ours:
        case Unknown():
            return True
        case Null():
            return theirs is None
        case Items() if isinstance(theirs, list) and ours.rest:
            return all(any(agrees(item, other) for other in theirs) for item in ours.items)
        case Items() if isinstance(theirs, list):
            return len(theirs) == len(ours.items) and all(map(agrees, ours.items, theirs))
        case Entries() if isinstance(theirs, dict):
            held = ours.entries
            fits = held.keys() <= theirs.keys() if ours.rest else held.keys() == theirs.keys()
            return fits and all(agrees(held[key].value, theirs[key]) for key in held)
        case Items() | Entries():
            return False
    if is_loose(ours) and isinstance(theirs, str):
        return theirs == to_text(ours).value
    if type(ours.value) is type(theirs) is Fraction:
        return abs(ours.value - theirs) < Fraction(1, 10**100)
    return type(ours.value) is type(theirs) and ours.value == theirs


def console(folder):
    (folder / "empty.rc").touch()
    settings = {"TF_CLI_CONFIG_FILE": str(folder / "empty.rc"), "CHECKPOINT_DISABLE": "1"}
    done = subprocess.run(
        ["tofu", "console", "-no-color", "-var-file=hidden.txt"],
        input="base64encode(jsonencode(local.all))\n",
        capture_output=True,
        text=True,
        env=os.environ | settings,
    )
    assert done.returncode == 0, done.stderr[:2000]
    texts = json.loads(base64.b64decode(done.stdout.split()[-1].strip('"')))
    return [json.loads(text, parse_int=Fraction, parse_float=Fraction) for text in texts]


@pytest.mark.skipif(not shutil.which("tofu"), reason="needs tofu")
@pytest.mark.parametrize("seed", range(int(os.environ.get("TOFU_SEEDS", 1))))
def test_each_value_is_equal_or_unknown(repo, seed):
    written = seeded.expressions(seed, COUNT)
    attempts = [f'try([{expression}], "refused")' for expression in written]
    encoded = "".join(f'try(jsonencode({attempt}), "null"),\n' for attempt in attempts)
    files = {"variables.tf": seeded.VARIABLES, "hidden.txt": seeded.HIDDEN}
    repo.write(
        files | {"t.tftpl": seeded.TEMPLATE, "main.tf": f"locals {{\nall = [\n{encoded}]\n}}"}
    )
    theirs = console(repo.path)

    # Without `try`, more is known of a value with an unknown part. With it, refusals are compared.
    pairs = enumerate(zip(written, attempts, strict=True))
    both = "".join(f"bare{i} = [{one}]\ntried{i} = {other}\n" for i, (one, other) in pairs)
    repo.write({"main.tf": f"locals {{\n{both}}}"})
    project = Project(Snapshot(repo.path), repo.path, [])
    (environment,) = project.environments_of(".", Query(frozenset()))
    at = Span("main.tf", 1, 1, 1, 1)
    local = environment.module.look_up("local", at).attribute

    different, known = [], 0
    for i, (expression, expected) in enumerate(zip(written, theirs, strict=True)):
        bare, tried = local(f"bare{i}", at), local(f"tried{i}", at)
        known += not first_unknown(tried)
        if expected is not None and not (
            agrees(tried, expected) and (expected == "refused" or agrees(bare, expected))
        ):
            different.append(f"{expression} is {expected!r}")
    print(f"{known} of {COUNT} are known whole")
    assert not different, "\n".join(sorted(different, key=len))
    assert known > COUNT * 0.6
