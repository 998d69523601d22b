"""A chart: its files, its default values and its dependencies."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.model.paths import download_of, join
from placement_lint.model.remote import is_exact
from placement_lint.model.tree import Span
from placement_lint.render.merging import Layered, Route, merge
from placement_lint.render.refusal import NotRenderedError
from placement_lint.sources.documents import place, read_documents
from placement_lint.sources.snapshot import RefusedFileError
from placement_lint.sources.text import decode

_API_TEST = re.compile(r'\.APIVersions\.Has\s+"([\w./-]{1,300})"')


class File(NamedTuple):
    """A file in an archive has the archive's `path`, and is `packed`."""

    path: str
    read: Callable[[], bytes]
    packed: bool = False

    def text(self) -> str:
        try:
            return decode(self.read())
        except RefusedFileError:
            return ""


class Dependency(NamedTuple):
    """`at` is its entry in Chart.yaml, if it has one."""

    chart: Chart
    at: Field


@dataclass(eq=False)
class Chart:
    """`files` are its own, by their names inside it. `dependencies` go by their aliases."""

    folder: str
    files: dict[str, File]
    dependencies: dict[str, Dependency] = field(default_factory=dict)
    refusal: NotRenderedError | None = None
    missing: dict[str, NotRenderedError] = field(default_factory=dict)
    """Why each dependency that we do not have is lacking, by its alias. `at` is its name."""
    has_lost_pods: bool = False
    """A template that may hold a pod was left out, since it needs a missing dependency."""

    @cached_property
    def lacking(self) -> list[NotRenderedError]:
        """All that is missing in it and below it."""
        return [why for _, chart in self.scopes() for why in chart.missing.values()]

    def _top(self, name: str) -> Field:
        file = self.files.get(name)
        documents = read_documents(file.text(), file.path).documents if file else []
        return documents[0].top if documents else place(Span(join(self.folder, name), 1, 1, 1, 1))

    @cached_property
    def metadata(self) -> Field:
        return self._top("Chart.yaml")

    @property
    def name(self) -> str:
        return self.metadata["name"].raw

    @property
    def packed(self) -> bool:
        return any(file.packed for file in self.files.values())

    @cached_property
    def size(self) -> int:
        """Its files, and those of its dependencies once for each use."""
        return len(self.files) + sum(chart.size for chart, _ in self.dependencies.values())

    @cached_property
    def declared(self) -> list[Field]:
        lists = (self.metadata["dependencies"], self._top("requirements.yaml")["dependencies"])
        return [entry for entries in lists for entry in entries.items()]

    def locked_version(self, entry: Field) -> str:
        """What `helm dependency build` takes for a range. One that is exact outdates the lock."""
        version = entry["version"].raw
        for lock in () if is_exact(version) else ("Chart.lock", "requirements.lock"):
            for locked in self._top(lock)["dependencies"].items():
                if all(locked[key].raw == entry[key].raw for key in ("name", "repository")):
                    return locked["version"].raw
        return version

    @cached_property
    def own_defaults(self) -> Field:
        return self._top("values.yaml")

    @cached_property
    def defaults(self) -> Layered:
        """Its values, over those of its dependencies."""
        top = self.own_defaults
        inherited = {alias: chart.defaults for alias, (chart, _) in self.dependencies.items()}
        own = Layered(top, Layered(top).entries())
        return Layered(top, merge(Layered(top, inherited), own).entries())

    @cached_property
    def templates(self) -> dict[str, str]:
        """The text of each file that holds template code, by name."""
        texts = {
            name: file.text()
            for name, file in self.files.items()
            if not name.startswith(("crds/", "ci/", "tests/", "README")) and "NOTES" not in name
        }
        return {n: text for n, text in texts.items() if n.startswith("templates/") or "{{" in text}

    def apis_asked_for(self, complaint: str) -> set[str]:
        """The API versions that the template named in Helm's complaint tests the cluster for."""
        return {
            api
            for route, chart in self.scopes()
            for name, text in chart.templates.items()
            if f"{route[-1] if route else chart.name}/{name}:" in complaint
            for api in _API_TEST.findall(text)
        }

    def scopes(self, route: Route = ()) -> Iterator[tuple[Route, Chart]]:
        """This chart and all below it, each with the route to its values."""
        yield route, self
        for alias, (chart, _) in self.dependencies.items():
            yield from chart.scopes((*route, alias))

    @property
    def is_others(self) -> bool:
        """Whether it is somebody else's: a download, or an archive."""
        return bool(download_of(self.folder) or self.packed)

    def other_at(self, route: Route) -> tuple[Route, Chart]:
        """The outermost chart of somebody else's that gets a value; this one, if none does."""
        others = ((s, c) for s, c in self.scopes() if c.is_others)
        return next(((s, c) for s, c in others if route[: len(s)] == s), ((), self))

    @cached_property
    def paths(self) -> frozenset[str]:
        """The files whose content a rendering stands for."""
        own = (
            file.path
            for name, file in self.files.items()
            if name in ("Chart.yaml", "values.yaml") or name.startswith("templates/")
        )
        return frozenset(own).union(*(chart.paths for chart, _ in self.dependencies.values()))

    def contents(self) -> Iterator[tuple[str, bytes]]:
        """Every file that Helm needs, with the dependencies unpacked under `charts/`.

        Helm insists on each dependency, so an empty chart stands for one that is missing.
        """
        for name, file in self.files.items():
            try:
                yield name, file.read()
            except RefusedFileError as refusal:
                raise NotRenderedError(
                    "failed-build", f"{file.path} was refused: {refusal}"
                ) from None
        distinct = dict.fromkeys(chart for chart, _ in self.dependencies.values())
        for number, chart in enumerate(distinct):
            yield from ((f"charts/{number}/{name}", data) for name, data in chart.contents())
        absent = {entry["name"].raw for entry in self.declared} - {c.name for c in distinct}
        for number, name in enumerate(sorted(absent), len(distinct)):
            empty = {"apiVersion": "v2", "name": name, "version": "0.0.0"}
            yield f"charts/{number}/Chart.yaml", json.dumps(empty).encode()
