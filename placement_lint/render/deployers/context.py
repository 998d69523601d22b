"""What the reader of a deploying object has to hand."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from placement_lint.model.document import Document, Field
from placement_lint.model.paths import join
from placement_lint.render.deployers.config_maps import ConfigMaps
from placement_lint.render.helm.chart import Chart, Charts
from placement_lint.render.helm.release import Release
from placement_lint.render.helm.values import Values
from placement_lint.render.job import Job, Output
from placement_lint.render.kustomize.graph import Graph, Kustomization
from placement_lint.render.repository import Repository
from placement_lint.render.tracing import Site


class Made(NamedTuple):
    """A rendering in which deploying objects were found."""

    job: Job
    output: Output


class Tree:
    """The repository, as the renderers know it."""

    def __init__(self, repository: Repository, version: tuple[int, int] | None) -> None:
        self.repository = repository
        self.version = version
        self.graph = Graph(repository)
        self.charts = Charts(repository)
        self.config_maps = ConfigMaps(self.graph)

    def add_values_file(self, values: Values, path: str) -> None:
        snapshot = self.repository.snapshot
        values.add_file(path, snapshot.documents(path), snapshot.text(path))

    def release(
        self,
        site: Site,
        name: str,
        chart: Chart | None,
        values: Values,
        post_renderers: tuple[Kustomization, ...] = (),
    ) -> Release:
        """`site` is that of the deploying object, or for a chart on its own an empty one."""
        entry = values.files[-1] if values.files else None
        label = site.label
        if chart:
            entry = entry or chart.metadata.span.path
            names = [path.removeprefix(f"{chart.folder}/") for path in values.files]
            shown = " and ".join(name for name in dict.fromkeys(names) if name != "values.yaml")
            title = chart.name if chart.folder == "." else chart.folder
            label = f"{title} with {shown}" if shown else title
        layers = [*values.files, *([join(chart.folder, "values.yaml")] if chart else [])]
        site = replace(site.deploying(label, entry), inputs=site.inputs.union(layers))
        return Release(site, name, chart, values, self.repository, self.version, [*post_renderers])


@dataclass
class Deployer:
    """A deploying object. `within` are the renderings that led to it, outermost first."""

    document: Document
    tree: Tree
    within: tuple[Made, ...] = ()
    _consulted: set[str] = field(default_factory=set)

    @property
    def spec(self) -> Field:
        return self.document.top["spec"]

    @cached_property
    def written_at(self) -> Field:
        return self.document.top["kind"].trace().field

    def site(self, namespace: str, destination: str = "", via: str = "") -> Site:
        """`via` is how labels name the object; by default, by the outermost thing above it.

        Ask for it after any `data`, whose files become its inputs.
        """
        path, title = self.written_at.span.path, f"{self.document.kind} {self.document.name}"
        origin = self.document.origin
        inputs = frozenset(self._consulted).union(origin.inputs(self.document) if origin else ())
        if not self.within:
            return Site(title, (path,), destination, namespace, via or path, inputs)
        outer = self.within[-1].job.site
        entry_points = tuple(dict.fromkeys((*outer.entry_points, path)))
        destination, via = destination or outer.destination, via or outer.via or outer.label
        return Site(title, entry_points, destination, namespace, via, inputs)

    def find(self, path: Field, name: str | None = None) -> str | None:
        """What a path from the top of the source means, if the source is this repository."""
        name = path.text if name is None else name
        if not name:
            return None
        at = path.trace().field
        return self.tree.repository.resolve_from_top(name, at)

    def chart(self, folder: str | None) -> Chart | None:
        charts = self.tree.charts
        return charts.load(folder) if folder and charts.is_chart(folder, self.written_at) else None

    def data(self, reference: Field) -> dict[str, Field] | None:
        """The entries of the ConfigMap or Secret that a Flux object refers to, if it is known."""
        outputs = [made.output for made in reversed(self.within)]
        kind, name = reference["kind"].raw, reference["name"].raw
        data = self.tree.config_maps.data(kind, name, self.document, outputs)
        self._consulted.update(at.trace().field.span.path for at in (data or {}).values())
        return data
