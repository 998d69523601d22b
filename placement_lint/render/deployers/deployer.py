"""What all deployers share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

from placement_lint.model.document import Document, Field
from placement_lint.render.catalog import Catalog
from placement_lint.render.deployers.flux.config_maps import Data
from placement_lint.render.helm.chart import Chart
from placement_lint.render.job import Job, Output
from placement_lint.render.tracing import Site


class Rendering(NamedTuple):
    """A rendering in which deploying objects were found."""

    job: Job
    output: Output


@dataclass(eq=False)
class Deployer(ABC):
    """A deploying object. `within` are the renderings that led to it, outermost first."""

    document: Document
    catalog: Catalog
    within: tuple[Rendering, ...] = ()
    is_often_local: ClassVar[bool] = True
    """Whether a template that makes such an object is taken to deploy other files."""

    @abstractmethod
    def jobs(self) -> Iterator[Job]:
        """What it deploys. Raises `NotRenderedError`."""

    def is_local(self) -> bool:
        """Whether it may deploy other files of the repository."""
        return True

    def has_layers(self) -> bool:
        """Whether it may give a chart values from several places."""
        return False

    @property
    def spec(self) -> Field:
        return self.document.top["spec"]

    @cached_property
    def written_at(self) -> Field:
        return self.document.top["kind"].trace().field

    def site(
        self, namespace: str, destination: str = "", via: str = "", read: Iterable[Data | None] = ()
    ) -> Site:
        """`via` is how labels name the object; by default, by the outermost thing above it.

        `read` is the `data` that has a say in what it deploys.
        """
        path, title = self.written_at.span.path, f"{self.document.kind} {self.document.name}"
        origin = self.document.origin
        inputs = frozenset(
            at.trace().field.span.path for data in read if data for at in data.values()
        )
        inputs = inputs.union(origin.inputs(self.document) if origin else ())
        outer = self.within[-1].job.site if self.within else Site(path, ())
        entry_points = tuple(dict.fromkeys((*outer.entry_points, path)))
        destination, via = destination or outer.destination, via or outer.via or outer.label
        return Site(title, entry_points, destination, namespace, via, inputs)

    def find(self, path: Field, name: str | None = None) -> str | None:
        """What a path from the top of the source means, if the source is this repository."""
        name = path.text if name is None else name
        return self.catalog.repository.resolve_from_top(name, path.trace().field) if name else None

    def chart(self, folder: str | None) -> Chart | None:
        charts = self.catalog.charts
        return charts.load(folder) if folder and charts.is_chart(folder, self.written_at) else None

    def data(self, reference: Field) -> Data | None:
        """The entries of the ConfigMap or Secret that it refers to, if that is known."""
        outputs = [rendering.output for rendering in reversed(self.within)]
        kind, name = reference["kind"].raw, reference["name"].raw
        return self.catalog.config_maps.data(kind, name, self.document, outputs)
