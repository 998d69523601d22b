"""The earlier side of a comparison: its own files, config and nodes."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.config import load_config
from placement_lint.engine.nodes import given_nodes, read_nodes
from placement_lint.engine.pipeline import analyse, lint
from placement_lint.engine.review import Review
from placement_lint.model.config import Config
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.gap import Skipped
from placement_lint.model.options import Options
from placement_lint.model.pool import Inventories, Inventory
from placement_lint.model.prose import listed
from placement_lint.sources.file_names import is_manifest_name, is_terraform_name
from placement_lint.sources.overlay import Overlay
from placement_lint.sources.revision import Revision, earlier
from placement_lint.sources.scope import Scope
from placement_lint.sources.snapshot import Snapshot, repository_root


class Base(NamedTuple):
    review: Review
    doubts: tuple[Skipped, ...] = ()
    """What could not be taken as it was then."""


def revision_of(snapshot: Snapshot, options: Options, config: Config) -> Revision:
    """With only `--nodes-before`, the files are the same on both sides."""
    if options.since is None:
        label = f"the nodes of {listed(options.nodes_before)}"
        return Revision(snapshot, label, Overlay(snapshot, {}))
    own, *others = _checkouts(snapshot, options, config)
    revision = earlier(snapshot, options.since, own, options.tracked_only)
    # A branch or HEAD means the same in another repository. A count of commits does not.
    for other in () if re.search(r"[~^@]", options.since) else others:
        with suppress(PlacementLintError):
            revision = revision.with_checkout(earlier(snapshot, options.since, other))
    return revision


def _checkouts(snapshot: Snapshot, options: Options, config: Config) -> list[Path | None]:
    """The repositories of the PATHs and of Terraform; first the present one, if it is one."""
    roots = (*options.nodes, *(path for entry in config.clusters for path in entry.nodes))
    folders = (path for path in roots if snapshot.is_folder(path) or is_terraform_name(path))
    holding = filter(None, (repository_root(snapshot.absolute(path)) for path in folders))
    checked = Scope(snapshot, options.paths, options.context).repository
    return sorted(dict.fromkeys((checked, *holding)), key=lambda top: top != snapshot.root)


def base_of(today: Analysis, revision: Revision) -> Base:
    """A fault of the earlier state must not block the commit that repairs it.

    So today's config stands in for a broken one, then today's nodes, and at worst there was nothing
    before.
    """
    known = _inventories(today, revision)
    options = _options(today, revision, known)

    def reviewed(options: Options, config: Config, nodes: Inventories, doubt: str = "") -> Base:
        review = lint(analyse(revision.snapshot, options, config, nodes))
        return Base(review, (Skipped("the earlier state", doubt),) if doubt else ())

    try:
        return reviewed(options, _config(today, revision), known)
    except PlacementLintError as error:
        fault = str(error)
    for nodes, what in ((known, "config"), (Inventories(today.nodes | known), "config and nodes")):
        try:
            doubt = f"today's {what} stood in, because of {fault}"
            return reviewed(options, today.config, nodes, doubt)
        except PlacementLintError:
            continue
    nothing = replace(options, paths=(), nodes=(), context=None, cluster=None)
    doubt = f"every finding counts as new, because of {fault}"
    return reviewed(nothing, Config(today.config.settings), Inventories(), doubt)


def earlier_analysis(today: Analysis, revision: Revision) -> Analysis:
    return base_of(today, revision).review.analysis


def _options(today: Analysis, revision: Revision, known: Inventories) -> Options:
    options, context = today.options, today.options.context
    nodes = [path for path in options.nodes if path in known]
    nodes += _as_they_were((path for path in options.nodes if path not in known), revision)
    return replace(
        options,
        paths=(*_as_they_were(options.paths, revision), *_origins(today.scope, revision)),
        var_file=tuple(_as_they_were(options.var_file, revision)),
        nodes=options.nodes_before or tuple(nodes),
        context=context if context and revision.snapshot.exists(context) else None,
        baseline=None,
    )


def _as_they_were(paths: Iterable[str], revision: Revision) -> list[str]:
    former = (revision.former_names.get(path, path) for path in paths)
    return list(filter(revision.snapshot.exists, former))


def _origins(scope: Scope, revision: Revision) -> list[str]:
    """Files from which something may have moved into the PATHs."""
    sources = [old for old, new in revision.renamed.items() if scope.is_asked_about(new)]
    sources += sorted(revision.deleted) if scope.context else ()
    outside = (p for p in sources if is_manifest_name(p) and not scope.is_asked_about(p))
    return list(filter(revision.snapshot.exists, outside))


def _config(today: Analysis, revision: Revision) -> Config:
    path, repository = today.config.path, today.scope.repository
    if path and not (repository and revision.current.absolute(path).is_relative_to(repository)):
        return today.config
    named = _as_they_were([path], revision) if path and today.options.config else []
    return load_config(revision.snapshot, next(iter(named), None), today.options.version)


def _inventories(today: Analysis, revision: Revision) -> Inventories:
    """The earlier nodes that git does not hold: a plan's own, else the same as today's."""
    given = today.options.nodes_before
    known = Inventories()
    wanted = given_nodes(given, today.options)
    for path, inventory in read_nodes(
        today.scope.snapshot, wanted, today.nodes, today.options
    ).items():
        if inventory.before is not None and path not in given:
            known[path] = Inventory(inventory.before, inventory.complete)
        elif path in given or not revision.holds(path):
            known[path] = inventory
    return known
