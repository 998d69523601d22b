"""One run's setting: its files, its options, its config and its rules."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from placement_lint.engine.config import Config, load_config
from placement_lint.engine.registry import all_rules, find_rule
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import Options
from placement_lint.model.pool import Inventory
from placement_lint.model.settings import Settings
from placement_lint.rule_api import Rule
from placement_lint.sources import limits
from placement_lint.sources.snapshot import STDIN, Snapshot
from placement_lint.sources.walk import repository_root


@dataclass(frozen=True)
class Run:
    """The paths in `options` are as reports show them."""

    snapshot: Snapshot
    options: Options
    config: Config
    inventories: dict[str, Inventory] = field(default_factory=dict)
    """Each path of nodes that has been read."""
    left_out: frozenset[str] = frozenset()
    """Files to pass over, besides those that the config excludes."""

    @classmethod
    def start(cls, options: Options) -> Run:
        snapshot = Snapshot(Path.cwd())

        def shown(paths: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(_register(snapshot, path) for path in paths)

        if "-" in options.paths and "-" in options.nodes:
            options = replace(options, nodes=tuple(p for p in options.nodes if p != "-"))
        options = replace(
            options,
            paths=shown(options.paths),
            nodes=shown(options.nodes),
            nodes_before=shown(options.nodes_before),
            context=options.context and snapshot.relative(options.context),
            baseline=options.baseline and snapshot.relative(options.baseline),
        )
        return cls(snapshot, options, load_config(snapshot, options.config))

    @cached_property
    def settings(self) -> Settings:
        settings = self.config.settings
        return replace(settings, version=self.options.version or settings.version)

    @cached_property
    def is_excluded(self) -> Callable[[str], bool]:
        """Whether the config's `exclude` matches a path."""
        return cache(self.config.matcher(self.config.exclude))

    @cached_property
    def selected(self) -> frozenset[str]:
        return _rule_ids(self.options.select)

    @cached_property
    def rules(self) -> Mapping[str, Rule[Any]]:
        """The rules that are on. Selecting one overrides `off` in the config."""
        on = self.selected or {i for i in all_rules() if self.config.rules.get(i) != "off"}
        off = _rule_ids(self.options.ignore)
        return {i: rule for i, rule in all_rules().items() if i in on and i not in off}

    @cached_property
    def repository(self) -> Path | None:
        """The top of the git repository that holds what is checked."""
        first = self.options.context or next(iter(self.options.paths), ".")
        return repository_root(self.snapshot.absolute(first))

    def stable_path(self, path: str, fallback: Path | None = None) -> str:
        """The path from the repository's top, which is the same from any working directory.

        Outside git, it starts at `fallback`, else at the one folder checked, else here.
        """
        if path in self.snapshot.buffers and not os.path.lexists(path):
            return path
        top = self.repository or fallback or self._only_folder
        return Path(os.path.relpath(self.snapshot.absolute(path), top)).as_posix()

    @cached_property
    def _only_folder(self) -> Path:
        given = [self.options.context] if self.options.context else self.options.paths
        folder = self.snapshot.absolute(given[0] if len(given) == 1 else ".")
        return folder if folder.is_dir() else self.snapshot.directory

    def inventory(self, paths: tuple[str, ...]) -> Inventory:
        """The nodes at these paths, together."""
        for path in paths:
            if path not in self.inventories:
                from placement_lint.inventory.paths import read_inventory

                self.inventories[path] = read_inventory(self.snapshot, path)
        parts = [self.inventories[path] for path in dict.fromkeys(paths)]
        pools = tuple(pool for part in parts for pool in part.pools)
        gaps = tuple(gap for part in parts for gap in part.gaps)
        return Inventory(pools, all(part.complete for part in parts), gaps=gaps)

    @property
    def has_plan(self) -> bool:
        """Whether the nodes read so far include a Terraform plan, which knows the earlier ones."""
        return any(inventory.before is not None for inventory in self.inventories.values())

    def is_asked_about(self, path: str) -> bool:
        """Whether a path is one of the PATHs, or lies below one."""
        asked = self._asked
        if "." in asked and not path.startswith("../"):
            return True
        while path and path not in asked:
            path = path.rpartition("/")[0]
        return bool(path) or any(self.snapshot.directory.is_relative_to(p) for p in self._above)

    @cached_property
    def _asked(self) -> frozenset[str]:
        return frozenset(self.options.paths)

    @cached_property
    def _above(self) -> list[Path]:
        return [self.snapshot.absolute(path) for path in self._asked if path.endswith("..")]


def _rule_ids(given: tuple[str, ...]) -> frozenset[str]:
    ids = (part.strip() for text in given for part in text.split(","))
    return frozenset(find_rule(rule_id).id for rule_id in ids if rule_id)


def _register(snapshot: Snapshot, path: str) -> str:
    """The path as reports show it. Stdin and a shell's `<(...)` are read now, and only once."""
    if not path:
        raise PlacementLintError("a path is empty")
    if path in ("-", "/dev/stdin"):
        if STDIN not in snapshot.buffers:
            snapshot.buffers[STDIN] = (
                sys.stdin.buffer.read(limits.FILE_BYTES + 1) if sys.stdin else b""
            )
        return STDIN
    if path.startswith(("/dev/fd/", "/proc/self/fd/")) and _is_pipe(path):
        with Path(path).open("rb") as pipe:
            snapshot.buffers.setdefault(path, pipe.read(limits.FILE_BYTES + 1))
        return path
    return snapshot.relative(path)


def _is_pipe(path: str) -> bool:
    return os.path.lexists(path) and stat.S_ISFIFO(Path(path).stat().st_mode)
