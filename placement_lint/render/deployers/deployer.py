"""What all deployers share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

from placement_lint.model.document import Document, Field
from placement_lint.model.paths import join, parent
from placement_lint.model.remote import Remote
from placement_lint.render.catalog import Catalog
from placement_lint.render.deployers.objects import Data
from placement_lint.render.doubts import Doubt
from placement_lint.render.helm.chart import Chart
from placement_lint.render.job import Job, Output, Reader
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.runner import Runner
from placement_lint.render.tracing import Site


class Rendering(NamedTuple):
    """A rendering in which deploying objects were found."""

    job: Job
    output: Output


class Deployed(NamedTuple):
    """A job, and what its deployer does with the output."""

    job: Job
    doubts: Sequence[Doubt] = ()
    amend: Callable[[Document], Document | None] | None = None
    """Gives each object as it is applied, or None for one that is not."""
    overrides: Sequence[Job] = ()
    """Those whose objects give way to its own of the same name."""
    consumed: Sequence[Field] = ()
    """More fields that the output stands for."""

    def under(self, doubts: Iterable[Doubt], consumed: Iterable[Field] = ()) -> "Deployed":
        """With what holds for all that its deployer deploys."""
        return self._replace(doubts=[*self.doubts, *doubts], consumed=[*self.consumed, *consumed])


class _Lack(Job):
    files = frozenset()

    def __init__(self, site: Site, why: NotRenderedError) -> None:
        self.site, self.entry, self.missing = site, site.entry_points[-1], [why]
        why.__traceback__ = None  # Its frames would keep all that its deployer worked with.

    def start(self, runner: Runner, reader: Reader) -> Callable[[], Output]:
        return lambda: Output([])


class Outline(Job):
    """Stands for builds that were not worked out, and so is never started."""

    programs = ("kustomize",)

    def __init__(self, site: Site, files: Iterable[str]) -> None:
        self.site, self.entry, self.files = site, site.entry_points[-1], frozenset(files)

    def start(self, runner: Runner, reader: Reader) -> Callable[[], Output]:
        raise NotImplementedError


@dataclass(eq=False)
class Deployer(ABC):
    """A deploying object. `within` are the renderings that led to it, outermost first."""

    document: Document
    catalog: Catalog
    within: tuple[Rendering, ...] = ()
    is_often_local: ClassVar[bool] = True
    """Whether a template that makes such an object is taken to deploy other files."""

    @classmethod
    def in_files(cls, paths: list[str], catalog: Catalog) -> Iterable[Self]:
        """For a kind that goes by the names of its files."""
        documents = catalog.repository.snapshot.documents
        return (cls(document, catalog) for path in paths for document in documents(path))

    @abstractmethod
    def jobs(self) -> Iterator[Job | Deployed | NotRenderedError]:
        """What it deploys, and its gaps. It may also end by raising one."""

    def deployed(self) -> Iterator[Deployed]:
        """Its jobs. A gap is one too, so that it counts only if this very object is followed."""
        try:
            for job in self.jobs():
                if isinstance(job, NotRenderedError):
                    job = _Lack(self.site(""), job)
                yield job if isinstance(job, Deployed) else Deployed(job)
        except NotRenderedError as refusal:
            yield Deployed(_Lack(self.site(""), refusal))

    def outline(self) -> Deployed | None:
        """One job with the files of all its own, if those can be told at less cost."""
        return None

    def outlined(self, files: Iterable[str], consumed: Sequence[Field] = ()) -> Deployed:
        """What has a say in a rendered object is known from the rendering, with no tracing."""
        site = self.within[-1].job.site if self.within else self.site("")
        return Deployed(Outline(site, files), consumed=consumed)

    def paths(self) -> Iterable[tuple[str, Field]]:
        """The paths that it names in git repositories, each after its source."""
        return ()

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

    @property
    def outputs(self) -> list[Output]:
        """Those that led to it, nearest first."""
        return [rendering.output for rendering in reversed(self.within)]

    def site(
        self, namespace: str, destination: str = "", via: str = "", read: Iterable[Field] = ()
    ) -> Site:
        """`via` is how labels name the object; by default, by the outermost thing above it.

        `read` are the fields of other documents that have a say in what it deploys.
        """
        path, title = self.written_at.span.path, f"{self.document.kind} {self.document.name}"
        origin = self.document.origin
        inputs = frozenset(at.trace().field.span.path for at in read)
        inputs = inputs.union(origin.inputs(self.document) if origin else ())
        outer = self.within[-1].job.site if self.within else Site(path, ())
        entry_points = tuple(dict.fromkeys((*outer.entry_points, path)))
        destination, via = destination or outer.destination, via or outer.via or outer.label
        return Site(title, entry_points, destination, namespace, via, inputs)

    def find(self, path: Field, name: str | None = None) -> str | None:
        """What a path from the top of the source means, if the source is this repository."""
        name = path.text if name is None else name
        repository = self.catalog.repository
        try:
            return repository.resolve_from_top(name, self.written_at) if name else None
        except NotRenderedError as refusal:
            refusal.at = path
            raise

    def sources_with_a_path_here(self) -> Iterator[str]:
        with suppress(NotRenderedError):
            yield from (s for s, path in self.paths() if path.raw.strip("./") and self.find(path))

    def locate(self, path: Field, *sources: str) -> str | None:
        """The file or folder at a path; None if it is in another repository.

        Raises `NotRenderedError` if it should be here and is not.
        """
        if path.unknown:
            remedy = "Define what it refers to in the repository, or write the path out."
            raise NotRenderedError("unknown-value", f"the path {path.raw}".strip(), path, remedy)
        name = join(".", path.raw.lstrip("/"))
        if name == ".":  # Every repository has a top.
            return self.find(path, ".") if self.catalog.sources.is_own(*sources) else None
        if found := self.find(path, name):
            return found
        known = self.catalog.sources
        has_siblings = "/" in name and self.find(path, parent(name))
        if known.is_own(*sources) or (has_siblings and not known.is_another(*sources)):
            remedy = "Correct the path, or add the folder."
            raise NotRenderedError("missing-file", f"no {name} in this repository", path, remedy)
        return None

    def copy_of(self, remote: Remote) -> str:
        """Where we have a path of another repository. Raises `NotRenderedError` if nowhere."""
        try:
            return self.catalog.repository.remotes.path(remote, "path")
        except NotRenderedError as refusal:
            if refusal.kind != "remote-base":
                raise
            title = remote.title if remote.url else remote.at.raw
            at = self.catalog.sources.first_use(title, remote.at)
            reason = f"paths in another repository, {title}"
            raise NotRenderedError(refusal.kind, reason, at, refusal.remedy) from None

    def downloaded(self, remote: Remote | None) -> Chart | None:
        """A remote chart, if the cache has it. If not, its release says so."""
        with suppress(NotRenderedError):
            return self.catalog.charts.downloaded(remote) if remote else None
        return None

    def chart(self, folder: str | None) -> Chart | None:
        charts = self.catalog.charts
        return charts.load(folder) if folder and charts.is_chart(folder, self.written_at) else None

    def named(self, reference: Field, user: Document | None = None) -> Document | None:
        """The object that a reference means. `user` has the reference, if not this object."""
        return self.catalog.objects.named(reference, user or self.document, self.outputs)

    def data(self, reference: Field) -> Data | None:
        """The entries of the ConfigMap or Secret that it refers to, if that is known."""
        return self.catalog.objects.data(reference, self.document, self.outputs)
