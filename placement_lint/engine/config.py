"""Finds and reads `.placement-lint.yaml`."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import cast

from placement_lint.engine.registry import unknown_rule
from placement_lint.inventory.known_keys import default_settings
from placement_lint.model.config import AcceptedGaps, ClusterEntry, Config
from placement_lint.model.document import Field
from placement_lint.model.inputs import Block, BlockKind
from placement_lint.model.options import TerraformChoice
from placement_lint.model.paths import beside
from placement_lint.model.settings import Injection, Reservation, TaintRole
from placement_lint.model.version import Version, parse_version
from placement_lint.scheduling.validation import refusals
from placement_lint.sources.own_files import load, reject, validate
from placement_lint.sources.snapshot import Snapshot
from placement_lint.workloads.constraints import Constraints, match_labels

NAMES = (".placement-lint.yaml", ".placement-lint.yml")
_INJECTED = "a policy, as the config says"


def load_config(snapshot: Snapshot, given: str | None, version: Version | None = None) -> Config:
    """The config at `given`, else the nearest from here up to the repository's top.

    A `version` from the command line overrides all that it gives.
    """
    path = _nearest(snapshot) if given is None else snapshot.relative(given)
    settings = default_settings()
    settings = replace(settings, version=version or settings.version)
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
        version=version or _version(top) or settings.version,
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
        tuple(_cluster(name, at, version) for name, at in top["clusters"].entries().items()),
        tuple(
            AcceptedGaps(at["kind"].raw, at["paths"].strings) for at in top["accept-gaps"].items()
        ),
        tuple(top["exclude"].items()),
    )


def _cluster(name: str, at: Field, version: Version | None) -> ClusterEntry:
    nodes, var_files = (
        tuple(beside(at.span.path, path) for path in at[key].strings)
        for key in ("nodes", "var-files")
    )
    choice = TerraformChoice(var_files, at["workspace"].raw or None)
    if any(choice) and not nodes:
        reject(at["var-files"] or at["workspace"], "it needs `nodes`: the Terraform root module")
    complete = at["complete"].boolean
    return ClusterEntry(
        at, name, at["paths"].strings, nodes, complete, version or _version(at), choice
    )


def _version(holder: Field) -> Version | None:
    """As it is written, so that an unquoted `1.30` is not 1.3."""
    at = holder["kubernetes-version"]
    if at and not parse_version(at.raw):
        reject(at, f'kubernetes-version cannot be {at.raw!r}: write it as "1.34"')
    return parse_version(at.raw)


def _nearest(snapshot: Snapshot) -> str | None:
    folders = (snapshot.directory, *snapshot.directory.parents)
    in_repository = snapshot.exists(f"{snapshot.root}/.git")
    files = (
        folder / name
        for folder in folders
        if folder.is_relative_to(snapshot.root) or not in_repository
        for name in NAMES
    )
    return next(filter(snapshot.exists, map(snapshot.relative, files)), None)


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
