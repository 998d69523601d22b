"""Holds a declaration to `fields.toml`, so that none of its fields is passed over in silence."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from placement_lint.inventory.draft import Draft
from placement_lint.model.document import Field, is_literal
from placement_lint.model.prose import near_spelling
from placement_lint.sources.tables import table

_KUBELET_SETTING = re.compile(r"node-labels|node-taints|register-?with-?taints", re.IGNORECASE)
_PATCH_DIRECTIVES = ("$patch", "$retainKeys")
_PLACING = re.compile(r"label|taint|requirements|limits", re.IGNORECASE)


class _Level(NamedTuple):
    """The fields of one mapping. `fields.toml` says what each list means."""

    read: tuple[str, ...] = ()
    inert: tuple[str, ...] = ()
    scripts: tuple[str, ...] = ()
    opens: tuple[str, ...] = ()
    hides: tuple[str, ...] = ()
    not_labels: tuple[str, ...] = ()


@cache
def _levels(kind: str) -> Mapping[str, _Level]:
    return {
        route: _Level(**{name: tuple(words.split()) for name, words in lists.items()})
        for route, lists in table("inventory/declarations/fields")[kind].items()
    }


def review(draft: Draft, kind: str, top: Field) -> None:
    """Leave unknown, with a gap, whatever the fields that no reader evaluates may change."""
    for route, level in _levels(kind).items():
        known = {name for names in level for name in names}
        for name, field in _below(top, route).entries().items():
            if field.data in (None, "", [], {}) and not field.unknown:
                continue
            if name in level.not_labels:
                draft.not_labels(field)
            elif name in level.opens:
                draft.leave_open(field, f"{name} is not evaluated")
            elif name in level.hides:
                draft.unsure(field, f"{name} is not evaluated, so the room in {draft} is unknown")
            elif name in level.scripts and any(map(_KUBELET_SETTING.search, _words(field))):
                draft.leave_open(field, f"{name} gives the kubelet settings of its own")
            elif name not in known:
                _unheard_of(draft, kind, top, field)


def _below(top: Field, route: str) -> Field:
    return top if route == "." else top.at(route)


def _words(field: Field) -> Iterator[str]:
    for below in field.walk():
        yield from (str(below.name), below.raw)


def _unheard_of(draft: Draft, kind: str, top: Field, field: Field) -> None:
    """It is a slip for a field that places nodes, or else one that a later version has."""
    name = str(field.name)
    if name in _PATCH_DIRECTIVES:
        return
    if not is_literal(name):
        draft.leave_open()  # The template has its own gap.
        return
    homes: dict[str, Field] = {}
    for route, level in _levels(kind).items():
        home = _below(top, route)
        for own in filter(_PLACING.search, level.read):
            if own not in homes or (field.parent is not None and home.node is field.parent.node):
                homes[own] = home
    plain = name.removeprefix("node").removeprefix("_")
    alike = (own for own in homes if own.lower().removeprefix("node") == plain.lower())
    meant = name if name in homes else next(alike, None) or near_spelling(name, homes)
    if meant:
        draft.stray(field, meant, homes[meant])
    else:
        draft.leave_open(field, f"the field {name} is not known")
