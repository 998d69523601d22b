"""The table in `labels.toml`."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from placement_lint.model.pool import Platform
from placement_lint.sources.tables import table


class PlatformLabels(NamedTuple):
    signs: tuple[str, ...]
    open: tuple[str, ...]
    settled: frozenset[str]
    lacking: frozenset[str]


class KnownLabels(NamedTuple):
    passing: tuple[str, ...]
    machine: tuple[str, ...]
    pool_names: tuple[str, ...]
    by_hand: tuple[str, ...]
    never_by_hand: tuple[str, ...]
    platforms: Mapping[Platform, PlatformLabels]


@cache
def known_labels() -> KnownLabels:
    """The table, in which each platform's `open` includes the labels that are open everywhere."""
    known = table("inventory/labels")
    platforms = {
        name: PlatformLabels(
            tuple(row["signs"]),
            (*known["open"], *row["open"]),
            frozenset(row.get("settled", ())),
            frozenset(row.get("lacking", ())),
        )
        for name, row in known["platforms"].items()
    }
    lists = {name: tuple(known[name]) for name in KnownLabels._fields if name != "platforms"}
    return KnownLabels(platforms=platforms, **lists)
