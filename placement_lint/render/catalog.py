"""The kustomizations and charts of a repository, and the renderings that they offer."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from placement_lint.model.document import Field
from placement_lint.model.paths import join, parent
from placement_lint.model.remote import Remote
from placement_lint.model.version import Version
from placement_lint.render.deployers.objects import Objects
from placement_lint.render.deployers.sources import Sources
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.inflation import Inflation
from placement_lint.render.helm.loading import Charts
from placement_lint.render.helm.release import Release
from placement_lint.render.helm.values import Values
from placement_lint.render.job import Job
from placement_lint.render.kustomize.build import Build
from placement_lint.render.kustomize.graph import Graph
from placement_lint.render.kustomize.kustomization import Kustomization
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.repository import Repository
from placement_lint.render.tracing import Site

if TYPE_CHECKING:
    from placement_lint.terraform.project import Project

_ENVIRONMENT = re.compile(r"values[-._].+\.ya?ml")


class Catalog:
    """What it has read, it keeps for all that deploy from the repository."""

    def __init__(
        self,
        repository: Repository,
        version_for: Callable[[Iterable[str], str], Version],
        terraform: "Project | None" = None,
    ) -> None:
        self.terraform = terraform
        self.repository = repository
        self.version_for = version_for
        self.not_inflated: list[Release] = []
        """The entries of `helmCharts` whose chart is not downloaded."""
        self.graph = Graph(repository, self._inflate)
        self.charts = Charts(repository)
        self.objects = Objects(self.graph)
        self.sources = Sources(repository)

    def add_values_file(self, values: Values, path: str) -> None:
        values.add_file(self.repository.snapshot.open(path))

    def release(
        self,
        site: Site,
        name: str,
        chart: Chart | None,
        values: Values,
        post_renderers: tuple[Kustomization, ...] = (),
        remote: Remote | None = None,
    ) -> Release:
        """`site` is that of the deploying object, or for a chart on its own an empty one.

        A `remote` chart is looked for in the cache.
        """
        entry = values.files[-1] if values.files else None
        label, lacking = site.label, None
        if remote:
            try:
                chart = chart or self.charts.downloaded(remote)
                site = site.naming(chart.folder, remote.at)
            except NotRenderedError as refusal:
                lacking = refusal
        elif chart:
            entry = entry or chart.metadata.span.path
            names = [path.removeprefix(f"{chart.folder}/") for path in values.files]
            shown = " and ".join(name for name in dict.fromkeys(names) if name != "values.yaml")
            title = chart.name if chart.folder == "." else chart.folder
            label = f"{title} with {shown}" if shown else title
        layers = [*values.files, *([join(chart.folder, "values.yaml")] if chart else [])]
        site = replace(site.deploying(label, entry), inputs=site.inputs.union(layers))
        renderers = [*post_renderers]
        version = self.version_for(site.entry_points, site.destination)
        release = Release(site, name, chart, values, self.repository, version, renderers, remote)
        release.refusal = lacking or release.refusal
        return release

    def _inflate(self, kustomization: Kustomization, entry: Field) -> Release:
        inflation = Inflation(kustomization, entry, self.repository)
        chart = inflation.local_chart(self.charts)
        remote = None if chart else inflation.remote
        with suppress(NotRenderedError):  # The release says so.
            chart = chart or self.charts.downloaded(inflation.remote)
        values = inflation.values(chart)
        site = Site(kustomization.folder, (kustomization.path,), namespace=entry["namespace"].raw)
        name = entry["releaseName"].raw or "release-name"
        release = self.release(site, name, chart, values, remote=remote)
        release.skips_hooks = bool(entry["skipHooks"].boolean)
        self.not_inflated += [] if chart else [release]
        return release

    @cached_property
    def root_charts(self) -> list[Chart]:
        files = self.repository.scan.files
        return self.charts.roots([parent(p) for p in files if f"/{p}".endswith("/Chart.yaml")])

    def roots(self) -> Iterator[Job]:
        """Each root kustomization; each chart on its defaults, and on each environment's file."""
        repository = self.repository
        for root in self.graph.roots():
            yield Build(Site(root.folder, (root.path,)), root.wrapped)
        environments = dict[str, list[str]]()
        for path in repository.scan.files:
            if _ENVIRONMENT.fullmatch(posixpath.basename(path)):
                environments.setdefault(parent(path), []).append(path)
        for chart in self.root_charts:
            for path in ("", *environments.get(chart.folder, ())):
                values = Values.starting_at(chart.metadata)
                if path:
                    self.add_values_file(values, path)
                if not path or values.files or values.missing:
                    yield self.release(Site("", ()), chart.name, chart, values)
