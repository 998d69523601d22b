"""The keys of a pool that a public module does not know, and passes over in silence."""

import re
from difflib import SequenceMatcher

from placement_lint.inventory.draft import Draft
from placement_lint.model.document import Field, is_literal

_GKE_SETTINGS = (
    "machine_type min_count max_count total_min_count total_max_count node_locations "
    "accelerator_type accelerator_count preemptible"
)


def add_strays(draft: Draft, values: Field) -> None:
    given = values["given"]
    for name in (name for name in values["reads"].strings if not given[name].node):
        for key, field in given.entries().items():
            if field.children() and SequenceMatcher(None, _core(key), _core(name)).ratio() >= 0.8:
                draft.stray(field, name, given)


def add_gke_strays(draft: Draft, values: Field) -> None:
    """This module takes labels and taints apart from the pools, in maps by a pool's name."""
    given, settings = values["given"], _GKE_SETTINGS.split()
    written = given.entries()
    for key in (key for key in written if key not in settings and written[key]):
        for meant in (setting for setting in settings if setting not in written):
            if _is_slip(key.replace("_node_", "_"), meant):
                draft.stray(written[key], meant, given)
    name, names = given["name"].text, values["given_names"]
    for subject in ("label", "taint") if name and names.literal else ():
        by_pool = values[f"node_pools_{subject}s"]
        entries = by_pool.entries()
        if not name or name in entries or by_pool.unknown or not all(map(is_literal, entries)):
            continue
        inside = (field for key, field in written.items() if _core(key) == subject)
        misnamed = (f for k, f in entries.items() if k not in names.strings and _is_slip(k, name))
        for field in (field for field in (*inside, *misnamed) if field.data):
            draft.stray(field, name, by_pool)


def _core(key: str) -> str:
    for prefix in ("k8s", "kubernetes", "node", "_"):
        key = key.lower().removeprefix(prefix)
    return key.removesuffix("s")


def _is_slip(written: str, meant: str) -> bool:
    """Not `pool-2` for `pool-1`, nor `spot-b` for `spot-a`: that one may be switched off."""
    ours, theirs = (re.split("[-_]", text.lower()) for text in (written, meant))
    return len(ours) == len(theirs) and all(
        one == other
        or ((one + other).isalpha() and SequenceMatcher(None, one, other).ratio() >= 0.85)
        for one, other in zip(ours, theirs, strict=True)
    )
