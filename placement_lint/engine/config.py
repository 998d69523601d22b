"""`.placement-lint.yaml`."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import field, replace
from pathlib import Path
from typing import cast

from placement_lint.engine.registry import unknown_rule
from placement_lint.inventory.known_keys import default_settings
from placement_lint.model.document import Field
from placement_lint.model.inputs import Block, BlockKind
from placement_lint.model.record import record
from placement_lint.model.settings import Injection, Reservation, Settings, TaintRole
from placement_lint.scheduling.validation import refusals
from placement_lint.sources.gitignore import patterns
from placement_lint.sources.own_files import load, reject, validate
from placement_lint.sources.snapshot import Snapshot
from placement_lint.workloads.constraints import Constraints, match_labels

NAMES = (".placement-lint.yaml", ".placement-lint.yml")
_INJECTED = "a policy, as the config says"


@record
class ClusterEntry:
    at: Field
    name: str
    paths: tuple[str, ...]
    nodes: tuple[str, ...]
    complete: bool | None


@record
class Config:
    """`inside` turns a path as reports show it into one relative to the config's folder."""

    settings: Settings
    path: str | None = None
    inside: Callable[[str], str] = str
    exclude: tuple[str, ...] = ()
    rules: Mapping[str, str] = field(default_factory=dict)
    fields: Mapping[str, BlockKind] = field(default_factory=dict)
    clusters: tuple[ClusterEntry, ...] = ()

    def matcher(self, globs: Iterable[str]) -> Callable[[str], bool]:
        lines = ["**" if glob in (".", "./") else glob.removeprefix("./") for glob in globs]
        if not lines:
            return lambda path: False
        spec = patterns(lines)
        return lambda path: spec.match_file(self.inside(path))

    def beside(self, path: str) -> str:
        """A path that the config gives, as reports show it."""
        return Path(
            os.path.normpath(os.path.join(os.path.dirname(self.path or ""), path))
        ).as_posix()


def load_config(snapshot: Snapshot, given: str | None) -> Config:
    """The config at `given`, else the nearest from here up to the repository's top."""
    path = _nearest(snapshot) if given is None else snapshot.relative(given)
    settings = default_settings()
    if path is None:
        return Config(settings)
    top = load(snapshot, path)
    validate(top, "config")
    for rule_id, entry in top["rules"].entries().items():
        if complaint := unknown_rule(rule_id):
            reject(entry, complaint)
    roles = {key: cast(TaintRole, entry.raw) for key, entry in top["taints"].entries().items()}
    settings = replace(
        settings,
        taint_roles={**roles, **settings.taint_roles, **roles},
        injected=tuple(map(_injection, top["injected"].items())),
        reserved=tuple(
            Reservation(item, match_labels(item["nodes"]), item["namespaces"].strings)
            for item in top["reserved"].items()
        ),
    )
    return Config(
        settings,
        path,
        _rebasing(snapshot, snapshot.absolute(path).parent),
        top["exclude"].strings,
        {rule_id: entry.text or "off" for rule_id, entry in top["rules"].entries().items()},
        {key: cast(BlockKind, entry.raw) for key, entry in top["fields"].entries().items()},
        tuple(
            ClusterEntry(at, name, at["paths"].strings, at["nodes"].strings, at["complete"].boolean)
            for name, at in top["clusters"].entries().items()
        ),
    )


def _nearest(snapshot: Snapshot) -> str | None:
    folders = (snapshot.directory, *snapshot.directory.parents)
    in_repository = (snapshot.root / ".git").exists()
    files = (
        folder / name
        for folder in folders
        if folder.is_relative_to(snapshot.root) or not in_repository
        for name in NAMES
    )
    return next((snapshot.relative(file) for file in files if os.path.lexists(file)), None)


def _rebasing(snapshot: Snapshot, folder: Path) -> Callable[[str], str]:
    if folder == snapshot.directory:
        return str
    return lambda path: Path(os.path.relpath(snapshot.absolute(path), folder)).as_posix()


def _injection(item: Field) -> Injection:
    kinds: tuple[BlockKind, ...] = ("tolerations", "nodeSelector")
    blocks = [Block(item[kind], kind, _INJECTED) for kind in kinds]
    for refusal in (refusal for block in blocks for refusal in refusals(block)):
        reject(refusal.at, f"{refusal.reason}. {refusal.remedy}")
    read = Constraints(blocks, _INJECTED)
    return Injection(item["namespaces"].strings, tuple(read.tolerations), tuple(read.node_selector))
