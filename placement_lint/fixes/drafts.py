"""A run over text that is not written yet."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.findings import source_of
from placement_lint.engine.run import Run
from placement_lint.sources.copies import lay_out
from placement_lint.sources.snapshot import Snapshot
from placement_lint.sources.walk import repository_root, walk


def drafted(analysis: Analysis, drafts: Mapping[str, bytes], scratch: str) -> Run:
    """The same run, with `drafts` for those files. Where it renders, on a copy in `scratch`."""
    run = analysis.run
    snapshot, buffers = run.snapshot, {**run.snapshot.buffers, **drafts}
    if tops := _rendered_trees(analysis):
        named = (*analysis.reading.scan.paths, *filter(None, [run.options.baseline]))
        same = [*map(snapshot.absolute, named), *(file for top in tops for file in _files(top))]
        other = {str(snapshot.absolute(path)): data for path, data in drafts.items()}
        roots = {root for root in map(repository_root, (*tops, snapshot.directory)) if root}
        snapshot = lay_out(scratch, snapshot, roots, map(str, same), other)
    untouched = {
        path: inventory
        for path, inventory in run.inventories.items()
        if not any(f"{draft}/".startswith(f"{path}/".removeprefix("./")) for draft in drafts)
    }
    fresh = Snapshot(snapshot.directory, buffers, snapshot.tracked)
    return Run(fresh, run.options, run.config, untouched)


def _rendered_trees(analysis: Analysis) -> set[Path]:
    """The repositories from which anything was rendered; outside git, the folders."""
    paths = {
        path
        for document in analysis.reading.rendered.documents
        if document.origin and document.origin.rendered
        for path in (*document.origin.entry_points, source_of(document.top).field.span.path)
    }
    folders = {analysis.run.snapshot.absolute(path).parent for path in paths}
    tops = {repository_root(folder) or folder for folder in folders}
    return {top for top in tops if tops.isdisjoint(top.parents)}


def _files(top: Path) -> Iterator[Path]:
    for path, _ in walk(top):
        yield top / path
        # Git usually ignores the charts that Helm has downloaded.
        if os.path.basename(path) == "Chart.yaml":
            yield from (top / path).with_name("charts").rglob("*")
