"""An overlay must answer as the disk would, had the changes been made there."""

import itertools
import os
import random

import pytest

from placement_lint.sources.overlay import Link, Overlay
from placement_lint.sources.snapshot import Snapshot

NAMES = ["/".join(steps) for depth in (1, 2, 3) for steps in itertools.product("ab", repeat=depth)]


def some_tree(chance):
    files = {}
    for name in chance.sample(NAMES, 6):
        if not any(f"{a}/".startswith(f"{b}/") for o in files for a, b in ((name, o), (o, name))):
            target = os.path.relpath(chance.choice(NAMES), os.path.dirname(name) or ".")
            files[name] = Link(target) if chance.random() < 0.3 else chance.randbytes(2)
    return files


def on_disk(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Link):
            (folder / name).symlink_to(content.target)
        else:
            (folder / name).write_bytes(content)
    return Snapshot(folder)


def answers(snapshot):
    return {
        name: (
            snapshot.kind(name),
            snapshot.is_file(name) and snapshot.read_bytes(name),
            snapshot.is_folder(name) and snapshot.entries(name),
        )
        for name in (".", *NAMES)
    }


@pytest.mark.parametrize("seed", range(60))
def test_it_answers_as_the_disk_would(tmp_path, seed):
    chance = random.Random(seed)
    today, then = some_tree(chance), some_tree(chance)
    changes = {
        str(tmp_path / "today" / name): then.get(name)
        for name in {*today, *then}
        if today.get(name) != then.get(name)
    }
    overlay = Overlay(on_disk(tmp_path / "today", today), changes)
    assert answers(overlay) == answers(on_disk(tmp_path / "then", then))
