"""The earlier side of a comparison: its own files, config and nodes."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.config import Config, load_config
from placement_lint.engine.run import Run
from placement_lint.engine.silencing import Heard, heard
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.gap import Skipped
from placement_lint.model.pool import Inventory
from placement_lint.model.prose import listed
from placement_lint.sources.revision import Revision, earlier
from placement_lint.sources.snapshot import Snapshot
from placement_lint.sources.walk import is_manifest_name


class Base(NamedTuple):
    analysis: Analysis
    heard: Heard
    doubts: tuple[Skipped, ...] = ()
    """What could not be taken as it was then."""


@contextmanager
def revision_of(run: Run) -> Iterator[Revision]:
    """With only `--nodes-before`, the files are the same on both sides."""
    snapshot, options = run.snapshot, run.options
    if options.since is None:
        same = cache(lambda: Snapshot(snapshot.directory, snapshot.buffers))
        yield Revision(snapshot, f"the nodes of {listed(options.nodes_before)}", same)
    else:
        with earlier(snapshot, options.since, run.repository, options.tracked_only) as revision:
            yield revision


def base_of(run: Run, revision: Revision) -> Base:
    """`run` must have read its nodes.

    A fault of the earlier state must not block the commit that repairs it. So today's config
    stands in for a broken one, then today's nodes, and at worst there was nothing before.
    """
    inventories = _inventories(run, revision)
    paths = _as_they_were(run.options.paths, revision) + _origins(run, revision)
    nodes = [p for p in run.options.nodes if p in inventories]
    nodes += _as_they_were((p for p in run.options.nodes if p not in inventories), revision)
    context = run.options.context
    options = replace(
        run.options,
        paths=tuple(paths),
        nodes=run.options.nodes_before or tuple(nodes),
        context=context if context and _existed(context, revision) else None,
        baseline=None,
    )
    then = Run(revision.snapshot, options, run.config, inventories)
    try:
        return _analysed(replace(then, config=_config(run, revision)))
    except PlacementLintError as error:
        fault = str(error)
    for stand_in, what in (
        (then, "config"),
        (replace(then, inventories=run.inventories | inventories), "config and nodes"),
    ):
        try:
            return _analysed(stand_in, f"today's {what} stood in, because of {fault}")
        except PlacementLintError:
            continue
    options = replace(options, paths=(), nodes=(), context=None, cluster=None)
    nothing = Run(revision.snapshot, options, Config(run.settings))
    return _analysed(nothing, f"every finding counts as new, because of {fault}")


def _analysed(run: Run, doubt: str = "") -> Base:
    analysis = Analysis(replace(run, inventories=dict(run.inventories)))
    doubts = (Skipped("the earlier state", doubt),) if doubt else ()
    return Base(analysis, heard(analysis), doubts)


def _existed(path: str, revision: Revision) -> bool:
    snapshot = revision.snapshot
    return path in snapshot.buffers or os.path.lexists(snapshot.absolute(path))


def _as_they_were(paths: Iterable[str], revision: Revision) -> list[str]:
    former = (revision.former_names.get(path, path) for path in paths)
    return [path for path in former if _existed(path, revision)]


def _origins(run: Run, revision: Revision) -> list[str]:
    """Files from which something may have moved into the PATHs."""
    sources = [old for old, new in revision.renamed.items() if run.is_asked_about(new)]
    sources += sorted(revision.deleted) if run.options.context else ()
    outside = (path for path in sources if is_manifest_name(path) and not run.is_asked_about(path))
    return [path for path in outside if _existed(path, revision)]


def _config(run: Run, revision: Revision) -> Config:
    path, repository = run.config.path, run.repository
    if path and not (repository and run.snapshot.absolute(path).is_relative_to(repository)):
        return run.config
    named = _as_they_were([path], revision) if path and run.options.config else []
    return load_config(revision.snapshot, next(iter(named), None))


def _inventories(run: Run, revision: Revision) -> dict[str, Inventory]:
    """The earlier nodes that git does not hold: a plan's own, else the same as today's."""
    inventories = {path: run.inventory((path,)) for path in run.options.nodes_before}
    for path, inventory in run.inventories.items():
        if path in inventories:
            continue
        if inventory.before is not None:
            inventories[path] = Inventory(inventory.before, inventory.complete)
        elif not revision.holds(path):
            inventories[path] = inventory
    return inventories
